const STEPS_PER_UNIT = 64;
const UNDERFLOW = 708;

const WHOLE = Float64Array.from({ length: UNDERFLOW + 1 }, (_, units) => Math.exp(-units));
const PART = Float64Array.from({ length: STEPS_PER_UNIT }, (_, step) => Math.exp(-step / STEPS_PER_UNIT));

/** e^(−x) for x ≥ 0, to 1e-15. Two small tables and a short Taylor series inline into a loop, which Math.exp does not. */
export function expNegative(x: number): number {
  if (!(x < UNDERFLOW)) return 0;
  const step = (x * STEPS_PER_UNIT + 0.5) | 0;
  const rest = step / STEPS_PER_UNIT - x;
  const square = rest * rest;
  return (
    WHOLE[step >> 6] *
    PART[step & 63] *
    (1 + rest + square * (1 / 2 + rest * (1 / 6) + square * (1 / 24 + rest * (1 / 120))))
  );
}
