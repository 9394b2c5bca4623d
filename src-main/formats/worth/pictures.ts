import { init } from "echarts/core";
import { chartTheme } from "../../../src-shared/chart-theme.ts";
import { LIGHT } from "../../../src-shared/palette.ts";
import { confidenceOption, curveOption } from "../../../src-shared/worth-charts.ts";
import type { Study } from "../../analysis/worth/study.ts";
import type { Picture } from "../report.ts";

function draw(title: string, option: ReturnType<typeof curveOption>, height: number): Picture {
  const chart = init(null, chartTheme(LIGHT), { renderer: "svg", ssr: true, width: 920, height });
  chart.setOption(option);
  const svg = chart.renderToSVGString();
  chart.dispose();
  return { title, svg };
}

/** The window's own charts, as SVG. */
export function studyPictures(study: Study): Picture[] {
  return [
    draw("Accuracy against labels per class", curveOption(study, LIGHT), 340),
    ...[...study.models, study.fullClassifier].map((scorer) =>
      draw(`Confidence of ${scorer.name}`, confidenceOption(scorer, LIGHT), 220),
    ),
  ];
}
