<script setup lang="ts">
import { NAlert, NButton, NInput, NSkeleton, type DataTableColumns } from "naive-ui";
import { computed, h, ref, shallowRef, watch } from "vue";
import { datasetAddress } from "../../src-shared/dataset-address.ts";
import { staysFor } from "../../src-shared/wording.ts";
import { openDialog, type DialogName } from "../actions.ts";
import { contents } from "../activity.ts";
import { call, useQuery, type Input, type Output } from "../api.ts";
import { isSingle, useAttempts } from "../attempt.ts";
import { link } from "../components/cells.ts";
import FacetBars from "../components/FacetBars.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PagedRows from "../components/PagedRows.vue";
import PickOne from "../components/PickOne.vue";
import ViewHead from "../components/ViewHead.vue";
import DatasetDialogs, { type Asked } from "../dialogs/DatasetDialogs.vue";
import SaveDialog from "../dialogs/SaveDialog.vue";
import { count, counted } from "../format.ts";
import { useViewState } from "../route.ts";

type Browse = Input<"datasets.browse">;

const { id } = defineProps<{ id: number }>();

const USES: [DialogName, string][] = [
  ["label", "Label"],
  ["study", "Study"],
  ["build", "Build"],
  ["score", "Score"],
];

const filter = useViewState<Browse["filter"]>("filter", {});
const sort = useViewState<Browse["sort"]>("sort", { by: "position", descending: false });
const page = useViewState("page", 1);
const narrow = (part: Browse["filter"]) => (filter.value = { ...filter.value, ...part });
const isNarrowed = computed(() => JSON.stringify(filter.value) !== "{}");
watch(
  () => JSON.stringify([filter.value, sort.value]),
  () => (page.value = 1),
);

const edits = ref(0);
/** Its labels also change in its labellings and its questions, and what depends on it comes and goes. */
const version = computed(() => {
  const { labellings = [], questions, runs = [], jobs = [] } = contents.value ?? {};
  const own = labellings.filter(({ datasetId }) => datasetId === id).map((labelling) => labelling.version);
  return [edits.value, own, questions, runs.length, jobs.map(({ state }) => state)];
});
const { data: dataset, error: loadError } = useQuery(
  "datasets.show",
  () => ({ id }),
  () => version.value,
);
const { data: browsed, error } = useQuery(
  "datasets.browse",
  () => ({ id, filter: filter.value, sort: sort.value, page: page.value - 1 }),
  () => version.value,
);
/** A large dataset takes seconds to index, and its first rows need not wait for that. */
const found = computed(
  () =>
    browsed.value ??
    (!isNarrowed.value && sort.value.by === "position" && page.value === 1 ? dataset.value?.firstPage : undefined),
);
const facets = computed(() => found.value?.facets);
const labels = computed(
  () => (dataset.value?.firstPage.facets ?? facets.value)?.labels.flatMap(([label]) => label ?? []) ?? [],
);

const asked = shallowRef<Asked>();
const exporting = ref(false);
const written = ref<string>();
const { error: actionError, attempt } = useAttempts();

async function edit(change: Input<"datasets.edit">["edit"]): Promise<void> {
  await call("datasets.edit", { id, edit: change });
  if (change.kind === "rename") narrow({ label: change.to });
  else if (change.kind === "undo") narrow({ label: undefined });
  edits.value++;
}

const selection = computed(() => ({ id, filter: isNarrowed.value ? filter.value : undefined }));
const use = (name: DialogName) => openDialog(name, { file: datasetAddress(id, selection.value.filter) });

async function showQuestion(questionId: number | null): Promise<void> {
  if (questionId !== null) await call("datasets.question", { id, questionId });
  narrow({ label: undefined });
  edits.value++;
}

const losses = computed(() => {
  const { rows = 0, dependents = [] } = dataset.value ?? {};
  const labels = dependents.some(({ kind }) => kind === "labelling")
    ? ""
    : ", with their labels, your edits, splits and credit";
  return dependents.length > 0
    ? `It leaves the list${labels}. ${staysFor("Its rows stay", dependents)} The file that it came from stays.`
    : `Its ${counted(rows, "row")} leave this workspace${labels}. The file that it came from stays.`;
});

async function save(out: string): Promise<void> {
  const done = await call("datasets.export", { ...selection.value, out });
  written.value = `Wrote ${counted(done.rows, "row")} to ${done.out}.`;
}

const finding = computed(() => {
  if (!facets.value || !found.value) return "Indexing the rows…";
  const { flaws, labels } = facets.value;
  const sizes = labels.filter(([label]) => label !== null && label !== "?").map(([, rows]) => rows);
  const balance =
    filter.value.label === undefined && sizes.length > 1
      ? ` in ${sizes.length} classes of ${count(sizes[sizes.length - 1])} to ${count(sizes[0])}`
      : "";
  const leaks = flaws.leak > 0 ? `, and ${count(flaws.leak)} leak between splits` : "";
  return `${counted(found.value.total, "row")}${balance}. ${flaws.duplicate > 0 ? `${count(flaws.duplicate)} share their text with another${leaks}` : "None shares its text with another"}.`;
});

function sortable(by: Browse["sort"]["by"], title: string) {
  const isOn = sort.value.by === by;
  const onClick = () => (sort.value = { by, descending: isOn && !sort.value.descending });
  return {
    key: by,
    title: () =>
      h(
        "button",
        { class: "sorter", "aria-label": `Sort by ${title}`, onClick },
        title + (isOn ? (sort.value.descending ? " ↓" : " ↑") : ""),
      ),
  };
}

const columns = computed((): DataTableColumns<Output<"datasets.browse">["rows"][number]> => [
  { ...sortable("position", "Row"), width: 84, align: "right", render: ({ position }) => count(position + 1) },
  { ...sortable("text", "Text"), render: ({ text }) => h("div", { class: "clamped" }, text) },
  {
    ...sortable("label", "Label"),
    width: 220,
    render: ({ position, label }) =>
      link(label ?? "Add a label", () => (asked.value = { kind: "label", position, label })),
  },
  { ...sortable("split", "Split"), width: 100, render: ({ split }) => split ?? "–" },
  { ...sortable("length", "Length"), width: 90, align: "right", render: ({ length }) => count(length) },
]);
</script>

<template>
  <NotLoaded v-if="!dataset" :error="loadError" />
  <template v-else>
    <ViewHead
      :title="dataset.name"
      :facts="
        [`Dataset ${id}`, dataset.about.licence || 'no licence stated', dataset.about.credit]
          .filter(Boolean)
          .join(' · ')
      "
      :losses="losses"
      :remove="() => call('datasets.remove', { id })"
    >
      <NButton
        v-if="dataset.lastEdit"
        size="small"
        @click="isSingle($event) && attempt(() => edit({ kind: 'undo', editId: dataset?.lastEdit?.id }))"
        >Undo {{ dataset.lastEdit.description }}</NButton
      >
      <NButton size="small" @click="asked = { kind: 'credit' }">Licence and credit</NButton>
      <NButton size="small" @click="exporting = true">Export</NButton>
    </ViewHead>
    <NAlert v-if="actionError" type="error">{{ actionError }}</NAlert>
    <NAlert v-if="written" type="success" closable @close="written = undefined">{{ written }}</NAlert>
    <div class="row spread">
      <p class="finding">{{ finding }}</p>
      <label v-if="dataset.questions.length > 1" class="row muted">
        Labels for
        <PickOne
          :model-value="dataset.questionId"
          label="Question whose labels are shown"
          :options="dataset.questions.map(({ id, name }): [number | null, string] => [id, name])"
          style="width: 220px"
          @update:model-value="attempt(() => showQuestion($event))"
        />
      </label>
    </div>
    <NSkeleton v-if="!facets" height="236px" :sharp="false" />
    <div v-else class="facets">
      <FacetBars
        title="Labels"
        :bars="facets.labels.map(([label, rows]) => [label, label ?? 'no label', rows])"
        :model-value="filter.label"
        @update:model-value="narrow({ label: $event })"
      >
        <NButton
          v-if="filter.label"
          text
          type="primary"
          size="small"
          @click="asked = { kind: 'rename', label: filter.label }"
          >Rename or merge</NButton
        >
      </FacetBars>
      <FacetBars
        title="Characters"
        :bars="facets.lengths.map(([from, to, rows]) => [from, to ? `${from}–${to - 1}` : `${from} or more`, rows])"
        :model-value="filter.length"
        @update:model-value="narrow({ length: $event })"
      />
      <FacetBars
        title="Splits"
        :bars="facets.splits.map(([split, rows]) => [split, split ?? 'no split', rows])"
        :model-value="filter.split"
        @update:model-value="narrow({ split: $event })"
      >
        <NButton text type="primary" size="small" @click="asked = { kind: 'split' }">Make splits</NButton>
      </FacetBars>
      <FacetBars
        title="To look at"
        :bars="
          [
            ['duplicate', 'Duplicates', facets.flaws.duplicate],
            ['leak', 'Leaks between splits', facets.flaws.leak],
            ['empty', 'No text', facets.flaws.empty],
          ] as const
        "
        :model-value="filter.flaw"
        @update:model-value="narrow({ flaw: $event })"
      />
    </div>
    <section class="panel stack" aria-label="Rows">
      <div class="row spread">
        <div class="row">
          <NInput
            :value="filter.search ?? ''"
            placeholder="Search the texts"
            style="width: 280px"
            :input-props="{ 'aria-label': 'Search the texts' }"
            @update:value="narrow({ search: $event || undefined })"
          />
          <NButton v-if="isNarrowed" text type="primary" @click="filter = {}">Clear the filter</NButton>
        </div>
        <div class="row">
          <span class="muted">With {{ isNarrowed ? "these" : "all" }} rows</span>
          <NButton v-for="[name, text] in USES" :key="name" size="small" @click="use(name)">{{ text }}</NButton>
        </div>
      </div>
      <PagedRows v-model:page="page" :columns="columns" :found="found" :error="error" />
    </section>
    <DatasetDialogs
      v-if="asked"
      :dataset="dataset"
      :asked="asked"
      :labels="labels"
      :edit="edit"
      @credited="edits++"
      @close="asked = undefined"
    />
    <SaveDialog
      v-if="exporting"
      title="Export"
      label="File"
      is-path
      :suggested="`~/${dataset.name}-export.csv`"
      :save="save"
      @close="exporting = false"
    >
      {{ isNarrowed ? "The rows that pass the filter" : "All rows" }}, with all their columns and your edits. The
      extension picks the format: .csv, .tsv, .jsonl, .json, .xlsx or .parquet.
    </SaveDialog>
  </template>
</template>

<style scoped>
.facets {
  display: grid;
  grid-template-columns: 1.4fr 1fr 1fr 1fr;
  gap: 12px;
}
</style>
