import type { BarSeriesOption, EChartsOption, LineSeriesOption } from "echarts";
import type { ScorerResult, Study } from "../src-main/analysis/worth/study.ts";
import type { Palette } from "./palette.ts";

const asPercent = (share: unknown) => `${Math.round(100 * Number(share))}%`;
const DASHES = ["dashed", "dotted", "solid"] as const;

/** The classifier's curve in a band of one standard deviation, and each model as a level line. */
export function curveOption({ classifiers, models }: Study, { accent, second, third, fourth }: Palette): EChartsOption {
  const band = {
    type: "line",
    stack: "band",
    symbol: "none",
    silent: true,
    lineStyle: { opacity: 0 },
    tooltip: { show: false },
  } as const;
  const levels = models.map(({ name, accuracy }, index): LineSeriesOption => ({
    type: "line",
    name,
    symbol: "none",
    color: [second, third, fourth][index % 3],
    lineStyle: { width: 2, type: DASHES[(index + Math.floor(index / 3)) % 3] },
    data: classifiers.map(() => accuracy),
  }));
  return {
    grid: { top: 34, right: 20 },
    legend: { data: ["classifier", ...models.map(({ name }) => name)] },
    tooltip: { trigger: "axis", valueFormatter: (share) => Number(share).toFixed(3) },
    xAxis: {
      type: "category",
      boundaryGap: false,
      name: "labels per class",
      nameGap: 24,
      data: classifiers.map(({ labelsPerClass }) => String(labelsPerClass)),
    },
    yAxis: { type: "value", min: 0, max: 1, name: "accuracy", nameGap: 36, axisLabel: { formatter: asPercent } },
    series: [
      { ...band, data: classifiers.map(({ accuracy, accuracySd }) => Math.max(0, accuracy - accuracySd)) },
      {
        ...band,
        areaStyle: { color: accent, opacity: 0.18 },
        data: classifiers.map(({ accuracySd }) => 2 * accuracySd),
      },
      {
        type: "line",
        name: "classifier",
        color: accent,
        symbol: "circle",
        symbolSize: 8,
        data: classifiers.map(({ accuracy }) => accuracy),
      },
      ...levels,
    ],
  };
}

/** The share of in-scope rows, and of out-of-scope ones, in each tenth of confidence. */
export function confidenceOption({ histogram }: ScorerResult, { accent, second }: Palette): EChartsOption {
  const bars = (name: string, color: string, counts: number[]): BarSeriesOption[] => {
    const total = counts.reduce((sum, rows) => sum + rows, 0);
    return total > 0 ? [{ type: "bar", name, color, barGap: "8%", data: counts.map((rows) => rows / total) }] : [];
  };
  return {
    grid: { top: 30 },
    legend: {},
    tooltip: { trigger: "axis", valueFormatter: asPercent },
    xAxis: {
      type: "category",
      name: "confidence (%)",
      nameGap: 24,
      data: histogram.inScope.map((_, bin) => `${10 * bin}–${10 * bin + 10}`),
    },
    yAxis: { type: "value", name: "share of rows", nameGap: 36, axisLabel: { formatter: asPercent } },
    series: [...bars("in scope", accent, histogram.inScope), ...bars("out of scope", second, histogram.outOfScope)],
  };
}
