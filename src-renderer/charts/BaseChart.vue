<script setup lang="ts">
import { BarChart, LineChart, ScatterChart } from "echarts/charts";
import { GridComponent, MarkLineComponent, TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import type { EChartsOption } from "echarts";
import { computed, useTemplateRef } from "vue";
import VChart from "vue-echarts";
import { FONT, palette } from "../theme.ts";

use([BarChart, LineChart, ScatterChart, GridComponent, MarkLineComponent, TooltipComponent, SVGRenderer]);

const { height = 220 } = defineProps<{ option: EChartsOption; label: string; height?: number }>();

defineEmits<{ pick: [index: number] }>();

const chart = useTemplateRef("chart");

function xValueAt(clientX: number): number | undefined {
  const left = chart.value?.getDom().getBoundingClientRect().left ?? 0;
  return chart.value?.convertFromPixel({ xAxisIndex: 0 }, clientX - left);
}
defineExpose({ xValueAt });

const theme = computed(() => {
  const { muted, line, surface, text } = palette.value;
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
});
</script>

<template>
  <VChart
    ref="chart"
    :option="option"
    :theme="theme"
    :style="{ height: `${height}px` }"
    role="img"
    :aria-label="label"
    autoresize
    @click="$emit('pick', $event.dataIndex)"
  />
</template>
