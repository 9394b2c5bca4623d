import { tailsOf } from "./component.ts";
import { FREE, TIED, type Mixture } from "./mixture.ts";
import type { Posterior } from "./posterior.ts";

/** Keeps a component that shrinks onto one value from reaching infinite density. */
export const MIN_VARIANCE = 1e-6;

/** A row's weight in a state of one part is `ofPart[row] · ofState[2 · row + state]`. Only `rows` have any. */
interface Weights {
  rows: Int32Array;
  ofPart: Float64Array;
  ofState: Float64Array;
}

/** Writes Σw, Σwz and Σwz² for state 0, and then for state 1. */
function sumMoments(z: Float64Array, { rows, ofPart, ofState }: Weights, sums: Float64Array): void {
  let weight0 = 0,
    first0 = 0,
    second0 = 0,
    weight1 = 0,
    first1 = 0,
    second1 = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index],
      value = z[row];
    const in0 = ofPart[row] * ofState[2 * row],
      in1 = ofPart[row] * ofState[2 * row + 1];
    weight0 += in0;
    first0 += in0 * value;
    second0 += in0 * value * value;
    weight1 += in1;
    first1 += in1 * value;
    second1 += in1 * value * value;
  }
  sums.set([weight0, first0, second0, weight1, first1, second1]);
}

function tiedWeights({ tied }: Posterior, negligible: number): Weights {
  const [rows, ofPart] = [new Int32Array(tied.length / 2), new Float64Array(tied.length / 2)];
  let count = 0;
  for (let row = 0; row < rows.length; row++) {
    const matters = +(tied[2 * row] + tied[2 * row + 1] >= negligible);
    ofPart[row] = matters;
    rows[count] = row;
    count += matters;
  }
  return { rows: rows.subarray(0, count), ofPart, ofState: tied };
}

/** The M step: the mixture that best explains the rows, given their posterior. Weights under `negligible` are skipped. */
export function maximise(mixture: Mixture, posterior: Posterior, negligible: number): Mixture {
  const { dimensions, free, freeRows, states } = posterior;
  const inTied = tiedWeights(posterior, negligible);
  const sums = new Float64Array(6);
  const updated = [TIED, FREE].map((part) =>
    dimensions.map(({ z, left, right }, k) => {
      const weights = part === TIED ? inTied : { rows: freeRows, ofPart: free, ofState: states[k] };
      sumMoments(z, weights, sums);
      return [0, 1].map((state) => {
        const [weight, first, second] = sums.subarray(3 * state);
        // A component that no row belongs to stays where it is.
        if (weight < 1e-12) return { weight, mu: mixture.mu[part][state][k], sigma: mixture.sigma[part][state][k] };
        // A censored value stands in with its tail's moments.
        const [below, above] = [left, right].map((rows) =>
          rows.reduce((total, row) => total + weights.ofPart[row] * weights.ofState[2 * row + state], 0),
        );
        const [leftTail, rightTail] = tailsOf(mixture, part, state, k);
        const mu = (first + below * leftTail.mean + above * rightTail.mean) / weight;
        const meanSquare = (second + below * leftTail.meanSquare + above * rightTail.meanSquare) / weight;
        return { weight, mu, sigma: Math.max(MIN_VARIANCE, meanSquare - mu * mu) };
      });
    }),
  );
  const pick = (key: "mu" | "sigma") =>
    updated.map((part) => [0, 1].map((state) => part.map((pair) => pair[state][key])));
  const partWeight = (part: number, k: number) => updated[part][k][0].weight + updated[part][k][1].weight;
  const shareOf = (part: number, state: number, k: number, before: number) =>
    partWeight(part, k) > 0 ? updated[part][k][state].weight / partWeight(part, k) : before;
  return {
    ...mixture,
    lambda: Math.min(1, partWeight(TIED, 0) / free.length),
    pi: mixture.pi.map((before, state) => shareOf(TIED, state, 0, before)),
    rho: mixture.rho.map((shares, state) => shares.map((before, k) => shareOf(FREE, state, k, before))),
    mu: pick("mu"),
    sigma: pick("sigma"),
  };
}
