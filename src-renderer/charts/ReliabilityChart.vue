<script setup lang="ts">
import type { EChartsOption, LineSeriesOption } from "echarts";
import { computed } from "vue";
import type { Group } from "../api.ts";
import { percent, TYPE_NAMES } from "../format.ts";
import { palette } from "../theme.ts";
import BaseChart from "./BaseChart.vue";

const { group } = defineProps<{ group: Group }>();
defineEmits<{ pick: [curve: "raw" | "calibrated", bin: number] }>();

function curve(name: "raw" | "calibrated", color: string, symbol: string): LineSeriesOption {
  const bins = group.reliability[name];
  return {
    type: "line",
    name,
    symbol,
    color,
    lineStyle: { width: 1.5, opacity: 0.55 },
    data: bins.map(({ confidence, accuracy, n }) => ({
      value: [confidence, accuracy],
      symbolSize: 3 + 17 * Math.sqrt(n / group.n),
    })),
    tooltip: {
      formatter: ({ dataIndex }) => {
        const { n, confidence, accuracy, interval } = bins[dataIndex];
        return `${name}, ${n} rows\nsaid ${percent(confidence)}\nright ${percent(accuracy)} (${interval.map((end) => percent(end)).join("–")})`;
      },
    },
  };
}

const option = computed((): EChartsOption => {
  const { accent, second, muted } = palette.value;
  const axis = {
    type: "value",
    min: 0,
    max: 1,
    interval: 0.25,
    axisLabel: { formatter: (share: number) => percent(share) },
  } as const;
  return {
    tooltip: {},
    xAxis: { ...axis, name: "confidence", nameGap: 24 },
    yAxis: { ...axis, name: "accuracy", nameGap: 34 },
    series: [
      {
        type: "line",
        silent: true,
        symbol: "none",
        lineStyle: { color: muted, type: "dashed", width: 1 },
        data: [
          [0, 0],
          [1, 1],
        ],
      },
      curve("raw", second, "diamond"),
      curve("calibrated", accent, "circle"),
    ],
  };
});
</script>

<template>
  <div>
    <h3>
      {{ group.source }} <span class="muted">{{ TYPE_NAMES[group.type] }}</span>
    </h3>
    <BaseChart
      :option="option"
      :label="`Reliability of ${group.source}, ${TYPE_NAMES[group.type]}`"
      @pick="(bin, series) => $emit('pick', series === 1 ? 'raw' : 'calibrated', bin)"
    />
  </div>
</template>

<style scoped>
h3 {
  padding-left: 46px;
  overflow-wrap: anywhere;
}
span {
  font-weight: 400;
}
</style>
