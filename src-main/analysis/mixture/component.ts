import { LOG_SQRT_2PI, lowerTail } from "../../numerics/normal.ts";
import { FREE, type Mixture } from "./mixture.ts";

/** The log of a tail's mass, and the first two moments of z in it. */
type Tail = ReturnType<typeof lowerTail>;

/** A log-density: square · z² + linear · z + constant within the bounds, and a fixed value beyond each. */
export type LogDensity = Record<"square" | "linear" | "constant" | "left" | "right", number>;

const NO_TAIL: Tail = { logMass: 0, mean: 0, meanSquare: 0 };

/** One normal's tails beyond the censoring bounds of dimension k. */
export function tailsOf(mixture: Mixture, part: number, state: number, k: number): [left: Tail, right: Tail] {
  const [mu, variance] = [mixture.mu[part][state][k], mixture.sigma[part][state][k]];
  const beyond = (bound: number | undefined, deviation: number): Tail => {
    if (bound === undefined) return NO_TAIL;
    const { logMass, mean, meanSquare } = lowerTail((bound - mu) / deviation);
    return {
      logMass,
      mean: mu + mean * deviation,
      meanSquare: mu * mu + 2 * mu * mean * deviation + meanSquare * variance,
    };
  };
  return [
    beyond(mixture.left_censor?.[k], Math.sqrt(variance)),
    beyond(mixture.right_censor?.[k], -Math.sqrt(variance)),
  ];
}

/** In the free part, it includes the state's share ρ. */
export function logDensityOf(mixture: Mixture, part: number, state: number, k: number): LogDensity {
  const [mu, variance] = [mixture.mu[part][state][k], mixture.sigma[part][state][k]];
  const logShare = part === FREE ? Math.log(Math.max(mixture.rho[state][k], Number.MIN_VALUE)) : 0;
  const [left, right] = tailsOf(mixture, part, state, k).map(({ logMass }) => logShare + logMass);
  const constant = logShare - LOG_SQRT_2PI - 0.5 * Math.log(variance) - (0.5 * mu * mu) / variance;
  return { square: -0.5 / variance, linear: mu / variance, constant, left, right };
}
