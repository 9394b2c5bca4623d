// ln 2 in two parts, the first short enough to be multiplied by an exponent exactly.
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;

const POWERS_OF_TWO = Float64Array.from({ length: 1024 }, (_, power) => 2 ** power);

/** ln x for 0 < x < ½, nearly always rounded correctly, as C libraries do. Math.log misses the last bit more often. */
export function preciseLog(x: number): number {
  const doublings = Math.round(-Math.log2(x));
  if (doublings >= POWERS_OF_TWO.length) return Math.log(x);
  const rest = x * POWERS_OF_TWO[doublings] - 1;
  // With s = rest / (2 + rest), ln(1 + rest) = rest − s · rest + 2(s³/3 + s⁵/5 + …).
  const s = rest / (2 + rest);
  let series = 0;
  for (let power = 23; power > 1; power -= 2) series = (series + 2 / power) * s * s;
  const whole = -doublings * LN2_HIGH;
  const leading = whole + rest;
  return leading + (rest - (leading - whole) - s * (rest - series) - doublings * LN2_LOW);
}
