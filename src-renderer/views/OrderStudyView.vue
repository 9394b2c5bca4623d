<script setup lang="ts">
import { NCheckbox, NDrawer, NDrawerContent, NTab, NTabs } from "naive-ui";
import { computed, provide, ref, shallowRef } from "vue";
import { runs } from "../activity.ts";
import { useQuery, type Run } from "../api.ts";
import ChoiceField from "../components/ChoiceField.vue";
import NotLoaded from "../components/NotLoaded.vue";
import RowTable from "../components/RowTable.vue";
import { count } from "../format.ts";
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
const partners =
  runs.value?.filter(
    (other) =>
      other.id !== run.id &&
      other.finishedAt &&
      !other.provenance.design?.adaptive &&
      ordersOf(other) === ordersOf(run),
  ) ?? [];
const folderOf = ({ origins }: Run["provenance"]) => origins[0].replace(/[^\\/]*$/, "");
const isOwnTraining = ({ name, provenance }: Run) =>
  name !== run.name &&
  name === run.name.replace(/(devtest|test|validation|dev)$/, "train") &&
  provenance.scorer?.sha256 === run.provenance.scorer?.sha256 &&
  folderOf(provenance) === folderOf(run.provenance);

const partner = ref(partners.findIndex(isOwnTraining) + 1);
const scenario = ref(run.provenance.design?.scenario === "mcq" ? 1 : 0);
const useCensor = ref(false);
const untilConverged = ref(false);
const tab = ref<(typeof TABS)[number]>(TABS[0]);

const setup = computed((): Setup => ({
  id: run.id,
  estimationId: partners[partner.value - 1]?.id,
  scenario: SCENARIOS[scenario.value],
  useCensor: useCensor.value,
  untilConverged: untilConverged.value,
}));
const { data: overview, error, pending } = useQuery("orders.overview", () => ({ setup: setup.value }));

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
  <NTabs v-model:value="tab" type="line">
    <NTab
      v-for="name in TABS"
      :key="name"
      :name="name"
      role="tab"
      tabindex="0"
      :aria-selected="name === tab"
      @keydown.enter="tab = name"
    />
    <template v-if="overview" #suffix>
      <span class="small muted"
        >Fitted on {{ count(overview.estimationRows) }} rows, reported on {{ count(overview.rows) }}</span
      >
    </template>
  </NTabs>
  <NotLoaded v-if="pending || !overview" :error="pending ? undefined : error" />
  <OrderBiasView v-else-if="tab === 'Order bias'" :overview="overview" />
  <MixtureView v-else-if="tab === 'Mixture fits'" :setup="setup" :overview="overview" />
  <MethodsView v-else-if="tab === 'Methods'" :overview="overview" />
  <AbstentionView v-else :setup="setup" :overview="overview" />
  <NDrawer :show="shown !== undefined" width="min(980px, 92vw)" @update:show="shown = undefined">
    <NDrawerContent v-if="shown" :title="shown.title" closable
      ><RowTable :setup="setup" :selection="shown.selection"
    /></NDrawerContent>
  </NDrawer>
</template>
