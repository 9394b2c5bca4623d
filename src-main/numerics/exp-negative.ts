const STEPS_PER_UNIT = 64;
const UNDERFLOW = 708;

const TABLE = Float64Array.from({ length: UNDERFLOW * STEPS_PER_UNIT + 1 }, (_, step) =>
  Math.exp(-step / STEPS_PER_UNIT),
);

/** e^(−x) for x ≥ 0, to 1e-15. A table and a short Taylor series inline into a loop, which Math.exp does not. */
export function expNegative(x: number): number {
  if (!(x < UNDERFLOW)) return 0;
  const step = (x * STEPS_PER_UNIT + 0.5) | 0;
  const rest = step / STEPS_PER_UNIT - x;
  const square = rest * rest;
  return TABLE[step] * (1 + rest + square * (1 / 2 + rest * (1 / 6) + square * (1 / 24 + rest * (1 / 120))));
}
