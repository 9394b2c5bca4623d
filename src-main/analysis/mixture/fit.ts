import { Matrix } from "../../numerics/matrix.ts";
import { normalQuantile } from "../../numerics/normal-quantile.ts";
import { quantiles } from "../../numerics/quantile.ts";
import { mean, range, variance } from "../../numerics/vectors.ts";
import { emStep, MIN_VARIANCE } from "./em-step.ts";
import type { Mixture } from "./mixture.ts";
import { observe } from "./posterior.ts";

export interface FitSettings {
  /** Steps in each stage, or null to run until the likelihood stops rising. */
  steps: number | null;
  /** The share censored at each end, or null for no censoring. */
  censorRatio: number | null;
}

export interface FitStage {
  stage: "plain" | "censored";
  /** The mean log-likelihood at the start and after each step. */
  trace: number[];
  converged: boolean;
}

const TOLERANCE = 1e-8;
const MAX_STEPS = 5000;

export function zScores({ rows, width, values }: Matrix): Matrix {
  return new Matrix(rows, width, values.map(normalQuantile));
}

/** Each dimension is split at its median, and the halves start both parts. */
function startingMixture(z: Matrix, optionCount: number): Mixture {
  const halves = range(z.width).map((k) => {
    const column = z.column(k);
    const [median] = quantiles(column, [0.5]);
    const upper = column.filter((value) => value > median);
    return [upper.length > 0 ? upper : column, column.filter((value) => value <= median)];
  });
  const byState = (statistic: (half: Float64Array) => number) =>
    [0, 1].map((state) => halves.map((pair) => statistic(pair[state])));
  const [mu, sigma] = [byState(mean), byState((half) => Math.max(MIN_VARIANCE, variance(half)))];
  const pi = [1 / optionCount, 1 - 1 / optionCount];
  return { lambda: 0.5, pi, rho: pi.map((share) => halves.map(() => share)), mu: [mu, mu], sigma: [sigma, sigma] };
}

/** Fits one mixture to rows of K probabilities. It uses no labels. */
export function fitMixture(
  probabilities: Matrix,
  optionCount: number,
  settings: FitSettings,
  onStep: () => void,
): { mixture: Mixture; stages: FitStage[] } {
  const z = zScores(probabilities);
  let mixture = startingMixture(z, optionCount);
  const run = (stage: FitStage["stage"]): FitStage => {
    const observations = observe(z, mixture);
    const trace: number[] = [];
    for (let steps = 0; ; steps++) {
      const { logLikelihood, next } = emStep(mixture, observations);
      const converged = steps > 0 && Math.abs(logLikelihood - trace[steps - 1]) < TOLERANCE;
      trace.push(logLikelihood);
      if (steps === (settings.steps ?? MAX_STEPS) || (settings.steps === null && converged))
        return { stage, trace, converged };
      mixture = next;
      onStep();
    }
  };

  const stages = [run("plain")];
  const ratio = settings.censorRatio;
  if (ratio !== null) {
    const bounds = range(z.width).map((k) =>
      quantiles(probabilities.column(k), [ratio, 1 - ratio]).map(normalQuantile),
    );
    mixture = { ...mixture, left_censor: bounds.map(([left]) => left), right_censor: bounds.map(([, right]) => right) };
    stages.push(run("censored"));
  }
  return { mixture, stages };
}
