<script setup lang="ts">
import { NCollapse, NCollapseItem } from "naive-ui";
import { computed } from "vue";
import { jobs } from "../activity.ts";
import { useQuery, type Run } from "../api.ts";
import AnswerRows from "../components/AnswerRows.vue";
import RowTable from "../components/RowTable.vue";
import { count } from "../format.ts";
import CalibrationView from "./CalibrationView.vue";
import OrderStudyView from "./OrderStudyView.vue";

const { run } = defineProps<{ run: Run }>();

const REFRESHES = 20;

/** Changes a few times while the run is being scored, and once more when that stops. */
const version = computed(() => {
  const stepOf = ({ done = 0, total = 1 }: { done?: number; total?: number | null } = {}) =>
    Math.floor((REFRESHES * done) / (total || 1));
  return run.finishedAt ?? jobs.value.map(({ state, progress }) => `${state} ${stepOf(progress)}`).join();
});

const { data: summary } = useQuery(
  "runs.show",
  () => ({ id: run.id }),
  () => version.value,
);

const design = computed(() => run.provenance.design);
const notes = computed(() => jobs.value.find(({ runId }) => runId === run.id)?.notes);

const facts = computed(() => {
  const { scorer } = run.provenance;
  const rows = run.finishedAt ? count(run.rows) : `${count(summary.value?.scoredRows ?? 0)} of ${count(run.rows)}`;
  return [
    `Run ${run.id}`,
    scorer ? `${scorer.model} ${scorer.quant}` : "imported scores",
    ...(summary.value?.backends ?? []),
    `${rows} rows`,
  ].join(" · ");
});
</script>

<template>
  <header>
    <h1>{{ run.name }}</h1>
    <p class="muted">{{ facts }}</p>
  </header>
  <CalibrationView v-if="!design || run.kind === 'answers'" :run="run" :version="version" />
  <p v-else-if="!run.finishedAt" class="finding">The analyses appear once every row is scored.</p>
  <template v-else-if="design.adaptive || design.orders.length < 2">
    <p class="finding">
      The analyses compare several orders of every row, and this run
      {{ design.adaptive ? "gave a row only those that it needed" : "has one" }}.
    </p>
    <section class="panel">
      <RowTable :setup="{ id: run.id, scenario: design.scenario }" :selection="{ kind: 'all' }" />
    </section>
  </template>
  <OrderStudyView v-else :run="run" />
  <section v-if="run.kind === 'answers' && run.finishedAt" class="panel">
    <AnswerRows :id="run.id" :filter="{}" />
  </section>
  <div v-if="notes" class="small muted">
    <p v-for="note in notes" :key="note">{{ note }}</p>
  </div>
  <NCollapse v-if="run.provenance.prompt" class="panel">
    <NCollapseItem title="The exact prompt">
      <pre>{{ run.provenance.prompt.template }}</pre>
    </NCollapseItem>
  </NCollapse>
</template>
