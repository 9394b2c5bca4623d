<script setup lang="ts">
import { NInput, type DataTableColumns } from "naive-ui";
import { ref, shallowRef, watch } from "vue";
import { useQuery, type Input, type Output } from "../api.ts";
import RelabelDialog from "../dialogs/RelabelDialog.vue";
import { count, percent } from "../format.ts";
import { link } from "./cells.ts";
import PagedRows from "./PagedRows.vue";

type Row = Output<"labellings.rows">["rows"][number];

const { labelling, filter, version } = defineProps<{
  labelling: Output<"labellings.show">;
  filter: Omit<Input<"labellings.rows">, "id" | "page">;
  version: string | undefined;
}>();

const [page, search] = [ref(1), ref("")];
watch(search, () => (page.value = 1));
const { data, error } = useQuery(
  "labellings.rows",
  () => ({ id: labelling.labellingId, ...filter, search: search.value, page: page.value - 1 }),
  () => version,
);
const edited = shallowRef<Row>();

const columns: DataTableColumns<Row> = [
  { key: "position", title: "Row", width: 72, align: "right", render: ({ position }) => count(position + 1) },
  { key: "text", title: "Text", width: "50%", ellipsis: { lineClamp: 4 } },
  {
    key: "label",
    title: "Label",
    render: (row) => link(row.label === "?" ? "? (unsure)" : (row.label ?? "Add a label"), () => (edited.value = row)),
  },
];
const guessColumns: DataTableColumns<Row> = [
  { key: "guess", title: "Guess", render: ({ guess }) => guess ?? "–" },
  {
    key: "confidence",
    title: "Confidence",
    width: 100,
    align: "right",
    render: ({ confidence }) => percent(confidence),
  },
];
</script>

<template>
  <div class="stack">
    <NInput
      v-model:value="search"
      placeholder="Search the texts"
      style="width: 280px"
      :input-props="{ 'aria-label': 'Search the texts' }"
    />
    <p v-if="data?.areGuessesHeld && filter.decision !== 'given' && filter.decision !== 'accept'" class="muted">
      Guesses are held back until the test: any of these rows may yet become a check row, which must be labelled blind.
    </p>
    <PagedRows
      v-model:page="page"
      :columns="filter.decision === 'given' ? columns : [...columns, ...guessColumns]"
      :found="data"
      :error="error"
    />
    <RelabelDialog v-if="edited" :labelling="labelling" :row="edited" @close="edited = undefined" />
  </div>
</template>
