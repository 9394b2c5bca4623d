import { expNegative } from "../../numerics/exp-negative.ts";
import type { Matrix } from "../../numerics/matrix.ts";
import { LOG_SQRT_2PI, lowerTail } from "../../numerics/normal.ts";
import { FREE, type Mixture } from "./mixture.ts";

/** z-scores, with where each lies: 0 within its bounds, LEFT or RIGHT beyond one. */
export interface Observations {
  z: Matrix;
  sides: Uint8Array;
}

export const LEFT = 1;
export const RIGHT = 2;

/** Components are numbered 2 · part + state, and slot 4k + component holds one of them for dimension k. */
export const COMPONENTS = 4;

export function observe(z: Matrix, { left_censor: left, right_censor: right }: Mixture): Observations {
  const sides = new Uint8Array(z.values.length);
  if (left && right) {
    for (let at = 0, k = 0; at < sides.length; at++, k = at % z.width)
      sides[at] = z.values[at] <= left[k] ? LEFT : z.values[at] >= right[k] ? RIGHT : 0;
  }
  return { z, sides };
}

/** A component's tail beyond a bound: the log of its mass, and the moments of z − μ there. */
export function tailOf(
  mixture: Mixture,
  slot: number,
  side: number,
): { logMass: number; mean: number; meanSquare: number } {
  const [part, state, k] = [(slot >> 1) & 1, slot & 1, slot >> 2];
  const bound = (side === LEFT ? mixture.left_censor : mixture.right_censor)?.[k];
  if (bound === undefined) return { logMass: 0, mean: 0, meanSquare: 0 };
  const deviation = Math.sqrt(mixture.sigma[part][state][k]) * (side === LEFT ? 1 : -1);
  const tail = lowerTail((bound - mixture.mu[part][state][k]) / deviation);
  return { logMass: tail.logMass, mean: tail.mean * deviation, meanSquare: tail.meanSquare * deviation ** 2 };
}

/** The hidden states of one row at a time. This is the inner loop of every fit, so it allocates nothing. */
export class Posterior {
  /** Logs of the joint density with (tied, state 0), (tied, state 1) and the free part. */
  readonly logJoint = new Float64Array(3);
  /** The same, as posterior probabilities. */
  readonly weights = new Float64Array(3);
  /** Given the free part, the probability of state j in dimension k, at 2k + j. */
  readonly states: Float64Array;
  readonly means: Float64Array;
  readonly #sharpness: Float64Array;
  /** At 3 · slot + side: the log of the peak density, or of a tail's mass, with log ρ added in the free part. */
  readonly #logLevels: Float64Array;
  readonly #logPriors: Float64Array;
  readonly #observations: Observations;

  constructor(mixture: Mixture, observations: Observations) {
    const { lambda, pi, rho, mu, sigma } = mixture;
    const slots = COMPONENTS * observations.z.width;
    this.#observations = observations;
    this.#logPriors = Float64Array.of(lambda * pi[0], lambda * pi[1], 1 - lambda).map(Math.log);
    this.states = new Float64Array(slots / 2);
    this.means = new Float64Array(slots);
    this.#sharpness = new Float64Array(slots);
    this.#logLevels = new Float64Array(3 * slots);
    for (let slot = 0; slot < slots; slot++) {
      const [part, state, k] = [(slot >> 1) & 1, slot & 1, slot >> 2];
      const logShare = part === FREE ? Math.log(rho[state][k]) : 0;
      this.means[slot] = mu[part][state][k];
      this.#sharpness[slot] = 0.5 / sigma[part][state][k];
      this.#logLevels[3 * slot] = logShare - LOG_SQRT_2PI - 0.5 * Math.log(sigma[part][state][k]);
      for (const side of [LEFT, RIGHT])
        this.#logLevels[3 * slot + side] = logShare + tailOf(mixture, slot, side).logMass;
    }
  }

  /** Fills the fields for this row, and returns its log-likelihood. */
  evaluate(row: number): number {
    const {
      z: { values, width },
      sides,
    } = this.#observations;
    const { means, states, logJoint, weights } = this;
    const sharpness = this.#sharpness,
      levels = this.#logLevels;
    let tied0 = this.#logPriors[0],
      tied1 = this.#logPriors[1],
      free = this.#logPriors[2];
    // Π(1 + smaller/larger) lies in [1, 2^K], so one logarithm serves the whole row.
    let product = 1;
    for (let k = 0, at = row * width; k < width; k++, at++) {
      const slot = COMPONENTS * k,
        side = sides[at],
        level = 3 * slot + side;
      let free0 = levels[level + 6],
        free1 = levels[level + 9];
      tied0 += levels[level];
      tied1 += levels[level + 3];
      if (side === 0) {
        const z = values[at];
        const gap0 = z - means[slot],
          gap1 = z - means[slot + 1],
          gap2 = z - means[slot + 2],
          gap3 = z - means[slot + 3];
        tied0 -= sharpness[slot] * gap0 * gap0;
        tied1 -= sharpness[slot + 1] * gap1 * gap1;
        free0 -= sharpness[slot + 2] * gap2 * gap2;
        free1 -= sharpness[slot + 3] * gap3 * gap3;
      }
      const likelier = free0 >= free1 ? 0 : 1;
      const ratio = expNegative(Math.abs(free0 - free1));
      const share = 1 / (1 + ratio);
      states[2 * k + likelier] = share;
      states[2 * k + 1 - likelier] = ratio * share;
      free += likelier === 0 ? free0 : free1;
      product *= 1 + ratio;
    }
    free += Math.log(product);

    const largest = Math.max(tied0, tied1, free);
    const weight0 = expNegative(largest - tied0),
      weight1 = expNegative(largest - tied1),
      weight2 = expNegative(largest - free);
    const total = weight0 + weight1 + weight2;
    logJoint[0] = tied0;
    logJoint[1] = tied1;
    logJoint[2] = free;
    weights[0] = weight0 / total;
    weights[1] = weight1 / total;
    weights[2] = weight2 / total;
    return largest + Math.log(total);
  }
}
