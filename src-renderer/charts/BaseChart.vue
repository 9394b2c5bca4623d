<script setup lang="ts">
import type { EChartsOption } from "echarts";
import { computed, useTemplateRef } from "vue";
import VChart from "vue-echarts";
import { chartTheme } from "../../src-shared/chart-theme.ts";
import ExportMenu from "../components/ExportMenu.vue";
import { downloadChart } from "../download.ts";
import { palette } from "../theme.ts";

const { height = 220, label } = defineProps<{ option: EChartsOption; label: string; height?: number }>();

defineEmits<{ pick: [index: number, series: number] }>();

const chart = useTemplateRef("chart");

function xValueAt(clientX: number): number | undefined {
  const left = chart.value?.getDom().getBoundingClientRect().left ?? 0;
  return chart.value?.convertFromPixel({ xAxisIndex: 0 }, clientX - left);
}
defineExpose({ xValueAt });

const save = (format: "svg" | "png") => downloadChart(label, chart.value?.getDom().querySelector("svg") as SVGSVGElement, palette.value.surface, format);

const theme = computed(() => chartTheme(palette.value));
</script>

<template>
  <div class="chart">
    <VChart
      ref="chart"
      :option="option"
      :theme="theme"
      :style="{ height: `${height}px` }"
      role="img"
      :aria-label="label"
      autoresize
      @click="$emit('pick', $event.dataIndex, $event.seriesIndex ?? 0)"
    />
    <ExportMenu class="export" :label="`Export the chart: ${label}`" :formats="{ svg: 'SVG', png: 'PNG' }" :save="save" @pointerdown.stop />
  </div>
</template>

<style scoped>
.chart {
  position: relative;
}
.export {
  position: absolute;
  right: 0;
  bottom: -4px;
}
</style>
