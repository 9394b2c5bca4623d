<script setup lang="ts">
import { NButton } from "naive-ui";
import { computed, ref } from "vue";
import { jobs, runs } from "../activity.ts";
import { call, useQuery, type Run } from "../api.ts";
import AnswerRows from "../components/AnswerRows.vue";
import CommandBox from "../components/CommandBox.vue";
import RowTable from "../components/RowTable.vue";
import RunProvenance from "../components/RunProvenance.vue";
import ViewHead from "../components/ViewHead.vue";
import SaveDialog from "../dialogs/SaveDialog.vue";
import { count, counted } from "../format.ts";
import { go } from "../route.ts";
import CalibrationView from "./CalibrationView.vue";
import OrderStudyView from "./OrderStudyView.vue";

const { id } = defineProps<{ id: number }>();

const REFRESHES = 20;

const run = computed((last?: Run) => runs.value.find((each) => each.id === id) ?? (last as Run));

/** Changes a few times while the run is being scored, and once more when that stops. */
const version = computed(() => {
  const stepOf = ({ done = 0, total = 1 }: { done?: number; total?: number | null } = {}) =>
    Math.floor((REFRESHES * done) / (total || 1));
  return run.value.finishedAt ?? jobs.value.map(({ state, progress }) => `${state} ${stepOf(progress)}`).join();
});

const { data: summary } = useQuery(
  "runs.show",
  () => ({ id }),
  () => version.value,
);
const design = computed(() => run.value.provenance.design);
const exporting = ref(false);

const facts = computed(() => {
  const { provenance, finishedAt, rows } = run.value;
  const scored = finishedAt ? count(rows) : `${count(summary.value?.scoredRows ?? 0)} of ${count(rows)}`;
  const scorer = provenance.scorer ? `${provenance.scorer.model} ${provenance.scorer.quant}` : "imported scores";
  return [`Run ${id}`, scorer, ...(summary.value?.backends ?? []), `${scored} rows`].join(" · ");
});
</script>

<template>
  <ViewHead
    :title="run.name"
    :facts="facts"
    :losses="`Its ${counted(summary?.scores ?? run.rows, 'score')} go, and would have to be made again. A study that used it keeps its figures, but no longer leads to its rows.`"
    :remove="() => call('runs.remove', { id })"
  >
    <NButton size="small" @click="go('compare', undefined, { ids: [id] })">Compare</NButton>
    <NButton size="small" :disabled="!run.finishedAt" @click="exporting = true">Export</NButton>
  </ViewHead>
  <template v-if="!design || run.kind === 'answers'">
    <CalibrationView :run="run" :version="version" />
    <section v-if="design && run.finishedAt" class="panel"><AnswerRows :id="id" :filter="{}" /></section>
    <CommandBox :commands="[[['runs', 'calibrate', id]]]" />
  </template>
  <p v-else-if="!run.finishedAt" class="finding">
    The analyses appear once every row is scored. Jobs shows how far it is, and can resume it.
  </p>
  <template v-else-if="design.adaptive || design.orders.length < 2">
    <p class="finding">
      The analyses compare several orders of every row, and this run
      {{ design.adaptive ? "gave a row only those that it needed" : "has one" }}. Score it again with more.
    </p>
    <section class="panel">
      <RowTable :setup="{ id, scenario: design.scenario }" :selection="{ kind: 'all' }" />
    </section>
  </template>
  <OrderStudyView v-else :run="run" />
  <RunProvenance :run="run" :backends="summary?.backends ?? []" />
  <SaveDialog
    v-if="exporting"
    title="Export the run"
    label="Where"
    is-path
    :suggested="design ? `~/run-${id}/scores_` : `~/run-${id}`"
    :save="(out) => call('runs.export', { id, out })"
    @close="exporting = false"
  >
    {{
      design
        ? "One file for each order, each starting with this path."
        : "A folder with the calibrated dataset and its card."
    }}
  </SaveDialog>
</template>
