import { normalQuantile } from "../../numerics/normal-quantile.ts";
import { quantiles, Sorted } from "../../numerics/sorted.ts";
import { mean, variance } from "../../numerics/vectors.ts";
import { maximise, MIN_VARIANCE } from "./maximise.ts";
import type { Columns, Mixture } from "./mixture.ts";
import { observe } from "./observations.ts";
import { Posterior } from "./posterior.ts";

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

/** A weight below this moves no parameter by more than rounding does, so its row is skipped for that part. */
const NEGLIGIBLE = 1e-13;

export function zScores(probabilities: Columns): Columns {
  return probabilities.map((column) => {
    const z = new Float64Array(column.length);
    for (let row = 0; row < z.length; row++) z[row] = normalQuantile(column[row]);
    return z;
  });
}

/** Each dimension is split at its median, and the halves start both parts. */
function startingMixture(sorted: Sorted[], optionCount: number): Mixture {
  const halves = sorted.map((column) => {
    const lower = column.countBelow(column.quantile(0.5), true);
    return [column.values.subarray(lower < column.length ? lower : 0), column.values.subarray(0, lower)];
  });
  const byState = (statistic: (half: Float64Array) => number) =>
    [0, 1].map((state) => halves.map((pair) => statistic(pair[state])));
  const [mu, sigma] = [byState(mean), byState((half) => Math.max(MIN_VARIANCE, variance(half)))];
  const pi = [1 / optionCount, 1 - 1 / optionCount];
  return { lambda: 0.5, pi, rho: pi.map((share) => halves.map(() => share)), mu: [mu, mu], sigma: [sigma, sigma] };
}

/** Fits one mixture to rows of K probabilities by expectation–maximisation. It uses no labels. */
export function fitMixture(
  probabilities: Columns,
  optionCount: number,
  settings: FitSettings,
  onStep: () => void,
): { mixture: Mixture; stages: FitStage[] } {
  const z = zScores(probabilities);
  let mixture = startingMixture(
    z.map((column) => new Sorted(column)),
    optionCount,
  );
  const run = (stage: FitStage["stage"]): FitStage => {
    const posterior = new Posterior(observe(z, mixture));
    const trace: number[] = [];
    for (let steps = 0; ; steps++) {
      trace.push(posterior.update(mixture, Math.log(NEGLIGIBLE)));
      const converged = steps > 0 && Math.abs(trace[steps] - trace[steps - 1]) < TOLERANCE;
      if (steps === (settings.steps ?? MAX_STEPS) || (settings.steps === null && converged))
        return { stage, trace, converged };
      mixture = maximise(mixture, posterior, NEGLIGIBLE);
      onStep();
    }
  };

  const stages = [run("plain")];
  const ratio = settings.censorRatio;
  if (ratio !== null) {
    const bounds = probabilities.map((column) => quantiles(column, [ratio, 1 - ratio]).map(normalQuantile));
    mixture = { ...mixture, left_censor: bounds.map(([left]) => left), right_censor: bounds.map(([, right]) => right) };
    stages.push(run("censored"));
  }
  return { mixture, stages };
}
