<script setup lang="ts">
import { LineChart } from "echarts/charts";
import { GridComponent, TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import type { EChartsOption } from "echarts";
import { computed } from "vue";
import VChart from "vue-echarts";
import { FONT, palette } from "../theme.ts";

use([LineChart, GridComponent, TooltipComponent, SVGRenderer]);

const { height = 220 } = defineProps<{ option: EChartsOption; label: string; height?: number }>();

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
    :option="option"
    :theme="theme"
    :style="{ height: `${height}px` }"
    role="img"
    :aria-label="label"
    autoresize
  />
</template>
