import type { EChartsOption, LineSeriesOption } from "echarts";
import type { Output } from "../api.ts";
import { percent } from "../format.ts";
import { palette } from "../theme.ts";

type Picture = Output<"orders.mixture">;

const CURVE_POINTS = 240;

function boundLines(
  { left_censor: left, right_censor: right }: Picture["mixture"],
  dimensions: { xAxis: number; yAxis?: number },
): LineSeriesOption {
  const data = Object.entries(dimensions).flatMap(([axis, k]) =>
    left && right ? [{ [axis]: left[k] }, { [axis]: right[k] }] : [],
  );
  return {
    type: "line",
    markLine: {
      silent: true,
      symbol: "none",
      precision: 6,
      label: { show: false },
      lineStyle: { color: palette.value.text, type: "dotted" },
      data,
    },
  };
}

const zAxis = (name: string, nameGap: number) =>
  ({ type: "value", scale: true, name: `z-score, ${name}`, nameGap, axisLine: { onZero: false } }) as const;

export function densityOption({ mixture, yes, bins }: Picture, k: number, name: string): EChartsOption {
  const { accent, second, muted, text } = palette.value;
  const { lambda, pi, rho, mu, sigma } = mixture;
  const [from, to] = [bins[0].from, bins[bins.length - 1].to];
  const zs = Array.from({ length: CURVE_POINTS + 1 }, (_, step) => from + ((to - from) * step) / CURVE_POINTS);
  const components = [0, 1].flatMap((part) =>
    [0, 1].map((state) => ({ part, state, weight: part === 0 ? lambda * pi[state] : (1 - lambda) * rho[state][k] })),
  );
  const density = ({ part, state, weight }: (typeof components)[number], z: number) =>
    (weight * Math.exp(-((z - mu[part][state][k]) ** 2) / (2 * sigma[part][state][k]))) /
    Math.sqrt(2 * Math.PI * sigma[part][state][k]);
  const curve = (at: (z: number) => number, lineStyle: LineSeriesOption["lineStyle"]): LineSeriesOption => ({
    type: "line",
    symbol: "none",
    silent: true,
    lineStyle,
    data: zs.map((z) => [z, at(z)]),
  });
  return {
    tooltip: {},
    xAxis: { ...zAxis(name, 24), min: Math.floor(from), max: Math.ceil(to), splitLine: { show: false } },
    yAxis: { type: "value", name: "density", nameGap: 34, axisLine: { onZero: false } },
    series: [
      {
        type: "bar",
        barWidth: "94%",
        itemStyle: { color: muted, opacity: 0.3 },
        data: bins.map((bin) => [(bin.from + bin.to) / 2, bin.density]),
        tooltip: {
          formatter: ({ dataIndex }) =>
            `${bins[dataIndex].from.toFixed(2)} to ${bins[dataIndex].to.toFixed(2)}\n${bins[dataIndex].rows} rows`,
        },
      },
      curve((z) => components.reduce((total, component) => total + density(component, z), 0), {
        color: text,
        width: 1,
      }),
      ...components.map((component) =>
        curve((z) => density(component, z), {
          color: component.part === 0 ? accent : second,
          type: component.state === yes ? "solid" : "dashed",
        }),
      ),
      boundLines(mixture, { xAxis: k }),
    ],
  };
}

export function pairOption({ mixture, points }: Picture, x: number, y: number, names: string[]): EChartsOption {
  const { accent, second } = palette.value;
  return {
    tooltip: {},
    xAxis: zAxis(names[x], 24),
    yAxis: zAxis(names[y], 30),
    series: [
      {
        type: "scatter",
        symbolSize: 6,
        data: points.map((point) => ({
          value: [point.x, point.y],
          symbol: point.tied > 0.5 ? "circle" : "diamond",
          itemStyle: { color: point.tied > 0.5 ? accent : second, opacity: 0.6 },
        })),
        tooltip: { formatter: ({ dataIndex }) => `${percent(points[dataIndex].tied)} tied` },
      },
      boundLines(mixture, { xAxis: x, yAxis: y }),
    ],
  };
}

export function traceOption({ stages }: Picture): EChartsOption {
  const { accent, third } = palette.value;
  return {
    color: [accent, third],
    tooltip: { trigger: "axis", valueFormatter: (value) => Number(value).toFixed(6) },
    xAxis: { type: "value", name: "step", nameGap: 24, max: "dataMax", axisLine: { onZero: false } },
    yAxis: { type: "value", scale: true, name: "mean log-likelihood", nameGap: 34 },
    series: stages.map(({ stage, trace }, index) => ({
      name: stage,
      type: "line",
      showSymbol: false,
      data: trace.map((value, step) => [step + index * (stages[0].trace.length - 1), value]),
    })),
  };
}
