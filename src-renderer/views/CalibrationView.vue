<script setup lang="ts">
import { NRadioButton, NRadioGroup } from "naive-ui";
import { computed, shallowRef } from "vue";
import { useQuery, type Group, type Input, type Run } from "../api.ts";
import ReliabilityChart from "../charts/ReliabilityChart.vue";
import AnswerRows from "../components/AnswerRows.vue";
import CalibrationTable from "../components/CalibrationTable.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PanelHead from "../components/PanelHead.vue";
import RowsDrawer from "../components/RowsDrawer.vue";
import SeriesKey from "../components/SeriesKey.vue";
import VerdictList from "../components/VerdictList.vue";
import { count, figure, percent } from "../format.ts";
import { useViewState } from "../route.ts";
import { palette } from "../theme.ts";

const { run, version } = defineProps<{ run: Run; version: string }>();

const { data, error } = useQuery(
  "runs.calibration",
  () => ({ id: run.id }),
  () => version,
);
const measure = useViewState<"ece" | "loss">("measure", "ece");
const tested = computed(() => data.value?.groups.filter(({ n }) => n > 0) ?? []);

const finding = computed(() => {
  const rows = tested.value.reduce((total, { n }) => total + n, 0);
  if (rows === 0) return "No test rows have been scored, so there is nothing to report on yet.";
  const overall = (of: (group: Group) => number | null | undefined) =>
    tested.value.reduce((total, group) => total + group.n * (of(group) ?? 0), 0) / rows;
  return (
    `On ${count(rows)} test rows the scorer is right ${percent(overall((group) => group.accCalibrated))} of the time. ` +
    `Calibration takes its mean ECE from ${figure(overall((group) => group.eceRaw))} to ${figure(overall((group) => group.eceCalibrated))}, ` +
    `where noise alone would give ${figure(overall((group) => group.eceIfPerfect?.mean))}.`
  );
});

const shown = shallowRef<{ title: string; filter: Input<"answers.rows">["filter"] }>();

function showBin(
  { source, type, temperature, shift, reliability }: Group,
  curve: "raw" | "calibrated",
  point: number,
): void {
  const { from, to } = reliability[curve][point];
  const group = { source, type, ...(curve === "raw" ? { temperature: 1, shift: 0 } : { temperature, shift }) };
  shown.value = {
    title: `${source}: ${curve} confidence of ${percent(from)} to ${percent(to)}`,
    filter: { group, bin: Math.round(10 * from) },
  };
}

const losses = computed(() => {
  const splits = Object.values(data.value?.splits ?? {});
  const total = (kind: "dropped" | "cut") => count(splits.reduce((sum, split) => sum + split[kind], 0));
  return `Rows dropped for low letter mass: ${total("dropped")}. Texts cut to fit the context: ${total("cut")}.`;
});
</script>

<template>
  <NotLoaded v-if="!data" :error="error" />
  <template v-else>
    <p class="finding">{{ finding }}</p>
    <section v-if="data.groups.length > 0" class="panel stack">
      <PanelHead title="Calibration on the test split" hint="Fitted on the validation split." :table="true">
        <NRadioGroup v-model:value="measure" size="small">
          <NRadioButton value="ece">ECE</NRadioButton>
          <NRadioButton value="loss">Log loss and Brier</NRadioButton>
        </NRadioGroup>
      </PanelHead>
      <CalibrationTable :groups="data.groups" :measure="measure" />
      <p class="small muted">Small figures are 95% intervals. {{ losses }}</p>
    </section>
    <VerdictList :groups="data.groups" />
    <section v-if="tested.length > 0" class="panel stack">
      <PanelHead
        title="Reliability"
        hint="Points below the dashed line are overconfident. Larger points hold more rows; click one for them."
      >
        <SeriesKey
          :series="[
            ['raw', palette.second, '◆'],
            ['calibrated', palette.accent, '●'],
          ]"
        />
      </PanelHead>
      <div class="charts">
        <ReliabilityChart
          v-for="group in tested"
          :key="`${group.source} ${group.type}`"
          :group="group"
          @pick="(curve, bin) => showBin(group, curve, bin)"
        />
      </div>
    </section>
    <RowsDrawer :title="shown?.title" @close="shown = undefined"
      ><AnswerRows :id="run.id" :filter="shown?.filter"
    /></RowsDrawer>
  </template>
</template>
