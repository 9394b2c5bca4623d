<script setup lang="ts">
import type { DataTableColumns } from "naive-ui";
import { computed, h, ref } from "vue";
import { useQuery, type Output } from "../api.ts";
import { percent } from "../format.ts";
import type { Selection, Setup } from "../study.ts";
import { explained, stacked } from "./cells.ts";
import PagedRows from "./PagedRows.vue";

const { setup, selection } = defineProps<{ setup: Setup; selection: Selection }>();

const page = ref(1);
const { data, error } = useQuery("orders.rows", () => ({ setup, selection, page: page.value - 1 }));

const columns = computed((): DataTableColumns<Output<"orders.rows">["rows"][number]> => [
  { key: "position", title: "Row", width: 64, align: "right", render: ({ position }) => position + 1 },
  ...(data.value?.rows.some(({ text }) => text)
    ? [{ key: "text", title: "Text", width: "38%", ellipsis: { lineClamp: 4 } }]
    : []),
  { key: "gold", title: "Gold", render: ({ gold }) => gold ?? "–" },
  {
    key: "answer",
    title: explained("Pooled answer", "The answer of all the row's orders together."),
    render: ({ answer, probability }) => stacked(answer, percent(probability)),
  },
  {
    key: "votes",
    title: "Orders' answers",
    render: ({ votes }) => votes.map(([answer, orders]) => h("div", { class: "small" }, `${orders} × ${answer}`)),
  },
]);
</script>

<template>
  <PagedRows v-model:page="page" :columns="columns" :found="data" :error="error" />
</template>
