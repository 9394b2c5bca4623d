<script setup lang="ts">
import type { EChartsOption } from "echarts";
import { computed, useTemplateRef } from "vue";
import VChart from "vue-echarts";
import { chartTheme } from "../../src-shared/chart-theme.ts";
import SmallMenu from "../components/SmallMenu.vue";
import { downloadChart } from "../download.ts";
import { palette } from "../theme.ts";

const {
  height = 220,
  label,
  option,
  onPick,
} = defineProps<{
  option: EChartsOption;
  label: string;
  height?: number;
  onPick?: (index: number, series: number) => void;
}>();

const chart = useTemplateRef("chart");

function xValueAt(clientX: number): number | undefined {
  const left = chart.value?.getDom().getBoundingClientRect().left ?? 0;
  return chart.value?.convertFromPixel({ xAxisIndex: 0 }, clientX - left);
}
defineExpose({ xValueAt });

/** A cloud of points is too many for a menu. */
const MAX_MARKS = 100;

/** The bars and points that lead to rows, for the keyboard. */
const marks = computed(() => {
  const categories = (option.xAxis as { data?: string[] }).data;
  const all = [option.series ?? []].flat() as { name?: string; silent?: boolean; symbol?: string; data?: unknown[] }[];
  const placeOf = (mark: unknown) => Number(((mark as { value?: number[] }).value ?? (mark as number[]))[0]).toFixed(2);
  const entries = all.flatMap(({ name, silent, symbol, data = [] }, series) =>
    !onPick || silent || symbol === "none" || data.length > MAX_MARKS
      ? []
      : data.map((mark, index) => [
          `${index} ${series}`,
          [name, categories?.[index] ?? placeOf(mark)].filter(Boolean).join(" at "),
        ]),
  );
  return Object.fromEntries(entries) as Record<string, string>;
});
const pick = (mark: string) => onPick?.(...(mark.split(" ").map(Number) as [number, number]));

const save = (format: "svg" | "png") =>
  downloadChart(label, chart.value?.getDom().querySelector("svg") as SVGSVGElement, palette.value.surface, format);

const theme = computed(() => chartTheme(palette.value));
</script>

<template>
  <div>
    <VChart
      ref="chart"
      :option="option"
      :theme="theme"
      :style="{ height: `${height}px` }"
      role="img"
      :aria-label="label"
      autoresize
      @click="onPick?.($event.dataIndex, $event.seriesIndex ?? 0)"
    />
    <div class="row menus" @pointerdown.stop>
      <SmallMenu
        v-if="Object.keys(marks).length > 0"
        text="Rows"
        :label="`Rows of: ${label}`"
        :items="marks"
        :choose="pick"
      />
      <SmallMenu :label="`Export the chart: ${label}`" :items="{ svg: 'SVG', png: 'PNG' }" :choose="save" />
    </div>
  </div>
</template>

<style scoped>
.menus {
  justify-content: flex-end;
  gap: 0;
}
</style>
