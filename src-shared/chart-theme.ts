import { BarChart, LineChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendPlainComponent, MarkLineComponent, TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { FONT, type Palette } from "./palette.ts";

use([
  BarChart,
  LineChart,
  ScatterChart,
  GridComponent,
  LegendPlainComponent,
  MarkLineComponent,
  TooltipComponent,
  SVGRenderer,
]);

export function chartTheme({ muted, line, surface, text }: Palette): object {
  const axis = {
    axisLine: { lineStyle: { color: line } },
    axisTick: { show: false },
    axisLabel: { color: muted, fontSize: 11 },
    splitLine: { lineStyle: { color: line } },
    nameLocation: "middle",
    nameTextStyle: { color: muted, fontSize: 11 },
  };
  return {
    animation: false,
    textStyle: { fontFamily: FONT },
    grid: { left: 46, right: 12, top: 10, bottom: 40 },
    valueAxis: axis,
    logAxis: axis,
    legend: { top: 0, right: 0, left: "auto", selectedMode: false, itemHeight: 10, textStyle: { color: text } },
    categoryAxis: axis,
    // Drawn as text, never as HTML: tooltips show users' labels.
    tooltip: {
      renderMode: "richText",
      confine: true,
      backgroundColor: surface,
      borderColor: line,
      textStyle: { color: text, fontSize: 12 },
    },
  };
}
