<script setup lang="ts">
import type { EChartsOption } from "echarts";
import { computed } from "vue";
import { percent } from "../format.ts";
import { palette } from "../theme.ts";
import BaseChart from "./BaseChart.vue";

const { items, axis } = defineProps<{
  items: { name: string; accuracy: number; interval: [number, number] }[];
  axis: string;
  label: string;
}>();
defineEmits<{ pick: [index: number] }>();

const option = computed((): EChartsOption => ({
  color: palette.value.accent,
  tooltip: {},
  grid: { left: 52, bottom: items.length > 10 ? 62 : 44 },
  xAxis: {
    type: "category",
    data: items.map(({ name }) => name),
    name: axis,
    nameGap: items.length > 10 ? 46 : 28,
    axisLabel: { rotate: items.length > 10 ? 60 : 0 },
  },
  yAxis: {
    type: "value",
    scale: true,
    name: "accuracy",
    nameGap: 40,
    axisLabel: { formatter: (share: number) => `${Number((100 * share).toFixed(1))}%` },
  },
  series: [
    {
      type: "line",
      symbol: "none",
      silent: true,
      lineStyle: { width: 2, opacity: 0.45 },
      data: items.flatMap(({ interval }, index) => [...interval.map((end) => [index, end]), [index, "-"]]),
    },
    {
      type: "scatter",
      z: 4,
      symbolSize: 12,
      itemStyle: { opacity: 1 },
      data: items.map(({ accuracy }) => accuracy),
      tooltip: {
        formatter: ({ dataIndex }) => {
          const { name, accuracy, interval } = items[dataIndex];
          return `${name}\n${percent(accuracy, 1)} (${interval.map((end) => percent(end, 1)).join("–")})`;
        },
      },
    },
  ],
}));
</script>

<template>
  <BaseChart :option="option" :label="label" :height="260" @pick="(index) => $emit('pick', index)" />
</template>
