<script setup lang="ts">
import type { EChartsOption, LineSeriesOption } from "echarts";
import { computed, useTemplateRef } from "vue";
import type { Output } from "../api.ts";
import { percent } from "../format.ts";
import { palette } from "../theme.ts";
import BaseChart from "./BaseChart.vue";

type Outcome = Output<"orders.abstention">[number];

const { outcomes, chosen, point } = defineProps<{
  outcomes: Outcome[];
  chosen: Outcome;
  point: Outcome["curve"][number];
}>();
const emit = defineEmits<{ drag: [coverage: number] }>();

const chart = useTemplateRef("chart");

function drag(event: PointerEvent): void {
  if (event.buttons !== 1) return;
  const coverage = chart.value?.xValueAt(event.clientX);
  if (coverage !== undefined) emit("drag", coverage);
}

const option = computed((): EChartsOption => {
  const { accent, second, muted, surface } = palette.value;
  const asPercent = { formatter: (share: number) => percent(share) };
  const curves = outcomes.map(({ method, curve }): LineSeriesOption => {
    const color = method === chosen.method ? accent : method === "GMM" ? second : muted;
    const lineStyle = { color, width: method === chosen.method ? 3 : 1.5, opacity: color === muted ? 0.45 : 1 };
    return {
      type: "line",
      symbol: "none",
      silent: true,
      z: method === chosen.method ? 3 : 2,
      lineStyle,
      data: curve.map(({ coverage, risk }) => [coverage, risk ?? 0]),
    };
  });
  const handle: LineSeriesOption = {
    type: "line",
    z: 4,
    symbol: "circle",
    symbolSize: 16,
    cursor: "ew-resize",
    itemStyle: { color: accent, borderColor: surface, borderWidth: 2 },
    data: [[point.coverage, point.risk ?? 0]],
    markLine: {
      silent: true,
      symbol: "none",
      precision: 6,
      label: { show: false },
      lineStyle: { color: accent },
      data: [{ xAxis: point.coverage }],
    },
  };
  return {
    grid: { right: 20 },
    xAxis: { type: "value", min: 0, max: 1, name: "rows kept", nameGap: 24, axisLabel: asPercent },
    yAxis: { type: "value", name: "errors among those kept", nameGap: 34, axisLabel: asPercent },
    series: [...curves, handle],
  };
});
</script>

<template>
  <div class="draggable" @pointerdown="drag" @pointermove="drag">
    <BaseChart ref="chart" :option="option" label="Risk against coverage" :height="300" />
  </div>
</template>

<style scoped>
.draggable {
  touch-action: none;
  user-select: none;
}
.draggable :deep(*) {
  cursor: ew-resize !important;
}
</style>
