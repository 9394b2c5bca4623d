<script setup lang="ts">
import { NCheckbox, NCheckboxGroup, type DataTableColumns } from "naive-ui";
import { computed, ref, watch } from "vue";
import { runs } from "../activity.ts";
import { useQuery, type Input, type Output } from "../api.ts";
import { stacked } from "../components/cells.ts";
import CommandBox from "../components/CommandBox.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PagedRows from "../components/PagedRows.vue";
import PanelHead from "../components/PanelHead.vue";
import PickOne from "../components/PickOne.vue";
import ReportPanel from "../components/ReportPanel.vue";
import ViewHead from "../components/ViewHead.vue";
import { percent } from "../format.ts";
import { useViewState } from "../route.ts";

type Which = Input<"runs.pairedRows">["which"];

const chosen = useViewState<number[]>("ids", []);
const ids = computed(() => chosen.value.filter((id) => runs.value.some((run) => run.id === id)));
const which = useViewState<Which>("which", "only the first right");
const against = ref(1);
const page = ref(1);
const pair = computed(() => [ids.value[0], ids.value[against.value] ?? ids.value[1]]);
watch([which, pair], () => (page.value = 1));

const {
  data: compared,
  error,
  pending,
} = useQuery("runs.compare", () => (ids.value.length > 1 ? { ids: ids.value } : undefined));
const { data: rows, error: rowsError } = useQuery("runs.pairedRows", () =>
  ids.value.length > 1 ? { ids: pair.value, which: which.value, page: page.value - 1 } : undefined,
);

const kinds = computed((): [Which, string][] => [
  ["only the first right", `Only run ${pair.value[0]} is right`],
  ["only the second right", `Only run ${pair.value[1]} is right`],
  ["both wrong", "Both are wrong"],
  ["all", "All shared rows"],
]);
const columns = computed((): DataTableColumns<Output<"runs.pairedRows">["rows"][number]> => [
  { key: "text", title: "Text", width: "40%", ellipsis: { lineClamp: 4 } },
  { key: "gold", title: "Label" },
  ...pair.value.map((id, run) => ({
    key: run,
    title: `Run ${id}`,
    render: ({ answers }: { answers: [string, number][] }) => stacked(answers[run][0], percent(answers[run][1])),
  })),
]);
</script>

<template>
  <ViewHead title="Compare runs" facts="Models, prompts or quantisations, on the questions that they share." />
  <section v-if="runs.length > 1" class="panel">
    <NCheckboxGroup :value="ids" class="runs" aria-label="Runs to compare" @update:value="chosen = $event as number[]">
      <NCheckbox v-for="{ id, name, provenance } in runs" :key="id" :value="id"
        >{{ id }} {{ name }} <span class="small muted">{{ provenance.scorer?.quant }}</span></NCheckbox
      >
    </NCheckboxGroup>
  </section>
  <p v-if="ids.length < 2" class="finding">
    {{
      runs.length > 1
        ? "Tick two or more runs of the same texts. The first that you tick is paired with each other."
        : "It takes two runs to compare. Score the same texts with another model or question."
    }}
  </p>
  <NotLoaded v-else-if="pending || !compared" :error="pending ? undefined : error" />
  <template v-else>
    <div class="finding">
      <p v-for="finding in compared.report.findings" :key="finding">{{ finding }}</p>
    </div>
    <ReportPanel v-for="table in compared.report.tables" :key="table.title" :table="table" />
    <section class="panel stack" aria-label="Row by row">
      <PanelHead title="Row by row" hint="Each answer, with its confidence.">
        <PickOne
          v-if="ids.length > 2"
          v-model="against"
          label="Against"
          :options="ids.slice(1).map((id, index) => [index + 1, `against run ${id}`])"
          style="width: 150px"
        />
        <PickOne v-model="which" label="Rows" :options="kinds" style="width: 200px" />
      </PanelHead>
      <PagedRows v-model:page="page" :columns="columns" :found="rows" :error="rowsError" />
    </section>
    <CommandBox :commands="[[['runs', 'compare', ...ids]]]" />
  </template>
</template>

<style scoped>
.runs {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(300px, 1fr));
  gap: 6px 16px;
  max-height: 200px;
  overflow-y: auto;
}
</style>
