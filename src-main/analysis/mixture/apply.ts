import { logAddExp } from "../../numerics/softmax.ts";
import { zScores } from "./fit.ts";
import { yesState, type Columns, type Mixture } from "./mixture.ts";
import { observe } from "./observations.ts";
import { Posterior } from "./posterior.ts";

export interface MixtureScores {
  /** The probability that at least half of the orders are in the yes state. */
  majority: Float64Array;
  /** Its log-odds, which still rank rows where the probability rounds to 1. */
  logOdds: Float64Array;
  /** The probability that the orders' states differ. */
  inconsistent: Float64Array;
  /** The probability of the free part. */
  free: Float64Array;
}

/** Log-odds stay finite where a count's probability underflows. */
const safeLog = (value: number) => Math.log(Math.max(value, Number.MIN_VALUE));

/** The Poisson-binomial distribution of how many of a row's dimensions are in the yes state. */
function countYes(states: Float64Array[], row: number, yes: number, counts: Float64Array): void {
  counts[0] = 1;
  for (let k = 0; k < states.length; k++) {
    const isYes = states[k][2 * row + yes],
      isNo = states[k][2 * row + 1 - yes];
    let oneFewer = 0;
    for (let count = 0; count <= k; count++) {
      const before = counts[count];
      counts[count] = before * isNo + oneFewer * isYes;
      oneFewer = before;
    }
    counts[k + 1] = oneFewer * isYes;
  }
}

export function applyMixture(mixture: Mixture, probabilities: Columns): MixtureScores {
  const posterior = new Posterior(observe(zScores(probabilities), mixture));
  posterior.update(mixture);
  const { tied, free, logTied, logPath, otherPaths, states } = posterior;
  const yes = yesState(mixture);
  const orders = probabilities.length;
  const counts = new Float64Array(orders + 1);
  const [majority, logOdds, inconsistent] = [0, 1, 2].map(() => new Float64Array(free.length));
  for (let row = 0; row < free.length; row++) {
    countYes(states, row, yes, counts);
    let most = 0,
      fewer = 0,
      mixed = 0;
    for (let count = 0; count <= orders; count++) {
      if (2 * count >= orders) most += counts[count];
      else fewer += counts[count];
      if (count > 0 && count < orders) mixed += counts[count];
    }
    const logFree = logPath[row] + Math.log(otherPaths[row]);
    majority[row] = Math.min(1, tied[2 * row + yes] + free[row] * most);
    logOdds[row] =
      logAddExp(logTied[2 * row + yes], logFree + safeLog(most)) -
      logAddExp(logTied[2 * row + 1 - yes], logFree + safeLog(fewer));
    inconsistent[row] = Math.min(1, free[row] * mixed);
  }
  return { majority, logOdds, inconsistent, free };
}
