import type { Matrix } from "../../numerics/matrix.ts";
import { logAddExp } from "../../numerics/softmax.ts";
import { zScores } from "./fit.ts";
import { yesState, type Mixture } from "./mixture.ts";
import { observe, Posterior } from "./posterior.ts";

export interface MixtureScores {
  /** The probability that at least half of the orders are in the yes state. */
  majority: Float64Array;
  /** Its log-odds, which still rank rows where the probability rounds to 1. */
  logOdds: Float64Array;
  /** The probability that the orders' states differ. */
  inconsistent: Float64Array;
  /** The probability of the tied part. */
  tied: Float64Array;
}

/** Log-odds stay finite where a count's probability underflows. */
const safeLog = (value: number) => Math.log(Math.max(value, Number.MIN_VALUE));

/** The Poisson-binomial distribution of how many dimensions are in the yes state. */
function countYes(states: Float64Array, yes: number, counts: Float64Array): void {
  counts.fill(0)[0] = 1;
  for (let k = 0; k < counts.length - 1; k++) {
    const isYes = states[2 * k + yes],
      isNo = states[2 * k + 1 - yes];
    for (let count = k + 1; count > 0; count--) counts[count] = counts[count] * isNo + counts[count - 1] * isYes;
    counts[0] *= isNo;
  }
}

export function applyMixture(mixture: Mixture, probabilities: Matrix): MixtureScores {
  const { rows, width } = probabilities;
  const posterior = new Posterior(mixture, observe(zScores(probabilities), mixture));
  const { weights, logJoint, states } = posterior;
  const yes = yesState(mixture);
  const counts = new Float64Array(width + 1);
  const [majority, logOdds, inconsistent, tied] = [0, 1, 2, 3].map(() => new Float64Array(rows));
  for (let row = 0; row < rows; row++) {
    posterior.evaluate(row);
    countYes(states, yes, counts);
    let most = 0,
      fewer = 0,
      mixed = 0;
    for (let count = 0; count <= width; count++) {
      if (2 * count >= width) most += counts[count];
      else fewer += counts[count];
      if (count > 0 && count < width) mixed += counts[count];
    }
    majority[row] = Math.min(1, weights[yes] + weights[2] * most);
    logOdds[row] =
      logAddExp(logJoint[yes], logJoint[2] + safeLog(most)) -
      logAddExp(logJoint[1 - yes], logJoint[2] + safeLog(fewer));
    inconsistent[row] = Math.min(1, weights[2] * mixed);
    tied[row] = 1 - weights[2];
  }
  return { majority, logOdds, inconsistent, tied };
}
