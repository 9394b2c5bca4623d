<script setup lang="ts">
import { NCheckbox } from "naive-ui";
import { computed, provide, shallowRef } from "vue";
import { runs } from "../activity.ts";
import { useQuery, type Run } from "../api.ts";
import ChoiceField from "../components/ChoiceField.vue";
import CommandBox from "../components/CommandBox.vue";
import NotLoaded from "../components/NotLoaded.vue";
import RowsDrawer from "../components/RowsDrawer.vue";
import RowTable from "../components/RowTable.vue";
import { count } from "../format.ts";
import { useViewState } from "../route.ts";
import { SHOW_ROWS, type Selection, type Setup } from "../study.ts";
import AbstentionView from "./AbstentionView.vue";
import MethodsView from "./MethodsView.vue";
import MixtureView from "./MixtureView.vue";
import OrderBiasView from "./OrderBiasView.vue";

const { run } = defineProps<{ run: Run }>();

const SCENARIOS = ["classification", "mcq"] as const;
const TABS = ["Order bias", "Mixture fits", "Methods", "Abstention"] as const;

const ordersOf = ({ provenance }: Run) => JSON.stringify(provenance.design?.orders);
// Taken once, so that a run that finishes later does not move the choice.
const partners = runs.value.filter(
  (other) =>
    other.id !== run.id && other.finishedAt && !other.provenance.design?.adaptive && ordersOf(other) === ordersOf(run),
);
const folderOf = ({ origins }: Run["provenance"]) => origins[0].replace(/[^\\/]*$/, "");
const isOwnTraining = ({ name, provenance }: Run) =>
  name !== run.name &&
  name === run.name.replace(/(devtest|test|validation|dev)$/, "train") &&
  provenance.scorer?.sha256 === run.provenance.scorer?.sha256 &&
  folderOf(provenance) === folderOf(run.provenance);

const estimationId = useViewState("fitOn", partners.find(isOwnTraining)?.id ?? 0);
const partner = computed({
  get: () => partners.findIndex(({ id }) => id === estimationId.value) + 1,
  set: (index) => (estimationId.value = partners[index - 1]?.id ?? 0),
});
const scenario = useViewState("scenario", run.provenance.design?.scenario === "mcq" ? 1 : 0);
const useCensor = useViewState("censor", false);
const untilConverged = useViewState("converge", false);
const tab = useViewState<(typeof TABS)[number]>("tab", TABS[0]);

const setup = computed((): Setup => ({
  id: run.id,
  estimationId: partners[partner.value - 1]?.id,
  scenario: SCENARIOS[scenario.value],
  useCensor: useCensor.value,
  untilConverged: untilConverged.value,
}));
const { data: overview, error, pending } = useQuery("orders.overview", () => ({ setup: setup.value }));

const commands = computed((): [unknown[], object][] => {
  const { id, estimationId, scenario, ...flags } = setup.value;
  const data = { applicationRun: id, estimationRun: estimationId, halves: estimationId === undefined };
  const gmm: [unknown[], object] = [["gmm", scenario], { ...data, ...flags, resultPath: "gmm.json" }];
  return tab.value === "Abstention" ? [gmm, [["abstain"], { ...data, gmmResultPath: "gmm.json" }]] : [gmm];
});

const shown = shallowRef<{ title: string; selection: Selection }>();
provide(SHOW_ROWS, (title, selection) => (shown.value = { title, selection }));
</script>

<template>
  <div class="row controls">
    <ChoiceField
      v-model="partner"
      label="Fit on"
      :options="['a random half of these rows', ...partners.map(({ id, name }) => `${name} (run ${id})`)]"
      :width="280"
    />
    <ChoiceField
      v-model="scenario"
      label="Options"
      :options="['the same in every row', 'each row\'s own']"
      :width="200"
    />
    <NCheckbox v-model:checked="useCensor">Censor extremes</NCheckbox>
    <NCheckbox v-model:checked="untilConverged">Run to convergence</NCheckbox>
  </div>
  <div class="row spread tabs">
    <div role="tablist" aria-label="Analyses">
      <button v-for="name in TABS" :key="name" role="tab" :aria-selected="name === tab" @click="tab = name">
        {{ name }}
      </button>
    </div>
    <span v-if="overview" class="small muted"
      >Fitted on {{ count(overview.estimationRows) }} rows, reported on {{ count(overview.rows) }}</span
    >
  </div>
  <NotLoaded v-if="pending || !overview" :error="pending ? undefined : error" />
  <OrderBiasView v-else-if="tab === 'Order bias'" :overview="overview" />
  <MixtureView v-else-if="tab === 'Mixture fits'" :setup="setup" :overview="overview" />
  <MethodsView v-else-if="tab === 'Methods'" :overview="overview" />
  <AbstentionView v-else :setup="setup" :overview="overview" />
  <CommandBox :commands="commands" />
  <RowsDrawer :title="shown?.title" @close="shown = undefined"
    ><RowTable v-if="shown" :setup="setup" :selection="shown.selection"
  /></RowsDrawer>
</template>

<style scoped>
.tabs {
  border-bottom: 1px solid var(--line);
}
[role="tab"] {
  margin: 0 28px -1px 0;
  padding: 8px 0;
  border: 0;
  border-bottom: 2px solid transparent;
  background: none;
  color: inherit;
  font: inherit;
  cursor: pointer;
}
[aria-selected="true"] {
  border-color: var(--accent);
  color: var(--accent);
}
</style>
