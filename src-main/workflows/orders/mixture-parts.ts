import { applyMixture, type MixtureScores } from "../../analysis/mixture/apply.ts";
import { fitMixture, type FitSettings, type FitStage } from "../../analysis/mixture/fit.ts";
import type { Columns, Mixture } from "../../analysis/mixture/mixture.ts";
import type { applications } from "../../analysis/orders/predict.ts";
import type { Reporter } from "../../common/progress.ts";

export function fitMixtures(
  parts: { input: Columns; optionCount: number; settings: FitSettings }[],
  reporter: Reporter,
): { mixture: Mixture; stages: FitStage[] }[] {
  return parts.map(({ input, optionCount, settings }, index) =>
    fitMixture(input, optionCount, settings, () =>
      reporter.progress({
        stage: "Fitting the mixture",
        done: 0,
        total: null,
        unit: "rows",
        share: index / parts.length,
      }),
    ),
  );
}

export function applyMixtures(parts: ReturnType<typeof applications>): MixtureScores[] {
  return parts.map(({ mixture, input }) => applyMixture(mixture, input));
}
