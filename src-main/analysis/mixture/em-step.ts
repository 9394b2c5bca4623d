import { range } from "../../numerics/vectors.ts";
import { FREE, TIED, type Mixture } from "./mixture.ts";
import { COMPONENTS, LEFT, Posterior, RIGHT, tailOf, type Observations } from "./posterior.ts";

/** Keeps a component that shrinks onto one value from reaching infinite density. */
export const MIN_VARIANCE = 1e-6;

/** A weight below this changes no sum, so its row is skipped for that part. */
const NEGLIGIBLE = 1e-18;

// Each slot's sums: the weight within the bounds and in each tail (indexed by side), then of z − μ and its square.
const FIRST_MOMENT = 3,
  SECOND_MOMENT = 4,
  SUMS = 5;

function add(sums: Float64Array, slot: number, side: number, weight: number, gap: number): void {
  sums[SUMS * slot + side] += weight;
  if (side !== 0) return;
  sums[SUMS * slot + FIRST_MOMENT] += weight * gap;
  sums[SUMS * slot + SECOND_MOMENT] += weight * gap * gap;
}

function addRow(
  sums: Float64Array,
  { z: { values, width }, sides }: Observations,
  row: number,
  { weights, states, means }: Posterior,
): void {
  const from = row * width;
  for (let state = 0; state < 2; state++) {
    const weight = weights[state];
    if (weight < NEGLIGIBLE) continue;
    for (let k = 0, slot = state; k < width; k++, slot += COMPONENTS)
      add(sums, slot, sides[from + k], weight, values[from + k] - means[slot]);
  }
  const free = weights[2];
  if (free < NEGLIGIBLE) return;
  for (let k = 0, slot = 2; k < width; k++, slot += COMPONENTS) {
    add(sums, slot, sides[from + k], free * states[2 * k], values[from + k] - means[slot]);
    add(sums, slot + 1, sides[from + k], free * states[2 * k + 1], values[from + k] - means[slot + 1]);
  }
}

function updateComponent(mixture: Mixture, sums: Float64Array, part: number, state: number, k: number) {
  const slot = COMPONENTS * k + 2 * part + state;
  const own = sums.subarray(SUMS * slot);
  const weight = own[0] + own[LEFT] + own[RIGHT];
  // A component that no row belongs to stays where it is.
  if (weight < 1e-12) return { weight, mu: mixture.mu[part][state][k], sigma: mixture.sigma[part][state][k] };
  const [left, right] = [tailOf(mixture, slot, LEFT), tailOf(mixture, slot, RIGHT)];
  const shift = (own[FIRST_MOMENT] + own[LEFT] * left.mean + own[RIGHT] * right.mean) / weight;
  const spread = (own[SECOND_MOMENT] + own[LEFT] * left.meanSquare + own[RIGHT] * right.meanSquare) / weight;
  return { weight, mu: mixture.mu[part][state][k] + shift, sigma: Math.max(MIN_VARIANCE, spread - shift * shift) };
}

/** One step of expectation–maximisation: the mixture's mean log-likelihood, and the mixture that comes next. */
export function emStep(mixture: Mixture, observations: Observations): { logLikelihood: number; next: Mixture } {
  const { rows, width } = observations.z;
  const posterior = new Posterior(mixture, observations);
  const sums = new Float64Array(SUMS * COMPONENTS * width);
  let logLikelihood = 0;
  for (let row = 0; row < rows; row++) {
    logLikelihood += posterior.evaluate(row);
    addRow(sums, observations, row, posterior);
  }

  const updated = [TIED, FREE].map((part) =>
    [0, 1].map((state) => range(width).map((k) => updateComponent(mixture, sums, part, state, k))),
  );
  const pick = (key: "mu" | "sigma") =>
    updated.map((part) => part.map((state) => state.map((component) => component[key])));
  const partWeight = (part: number, k: number) => updated[part][0][k].weight + updated[part][1][k].weight;
  const shareOf = (part: number, state: number, k: number, before: number) =>
    partWeight(part, k) > 0 ? updated[part][state][k].weight / partWeight(part, k) : before;
  const next = {
    ...mixture,
    lambda: Math.min(1, partWeight(TIED, 0) / rows),
    pi: mixture.pi.map((before, state) => shareOf(TIED, state, 0, before)),
    rho: mixture.rho.map((shares, state) => shares.map((before, k) => shareOf(FREE, state, k, before))),
    mu: pick("mu"),
    sigma: pick("sigma"),
  };
  return { logLikelihood: logLikelihood / rows, next };
}
