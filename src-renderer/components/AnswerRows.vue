<script setup lang="ts">
import type { DataTableColumns } from "naive-ui";
import { ref } from "vue";
import { useQuery, type Input, type Output } from "../api.ts";
import { percent } from "../format.ts";
import PagedRows from "./PagedRows.vue";

const { id, filter = {} } = defineProps<{ id: number; filter?: Input<"answers.rows">["filter"] }>();

const page = ref(1);
const { data, error } = useQuery("answers.rows", () => ({ id, filter, page: page.value - 1 }));

const columns: DataTableColumns<Output<"answers.rows">["rows"][number]> = [
  { key: "position", title: "Row", width: 72, align: "right", render: ({ position }) => position + 1 },
  { key: "text", title: "Text", width: "44%", ellipsis: { lineClamp: 4 } },
  { key: "gold", title: "Label", render: ({ gold }) => gold ?? "–" },
  { key: "answer", title: "Answer", render: ({ answer }) => answer ?? "–" },
  {
    key: "probability",
    title: "Confidence",
    align: "right",
    render: ({ probability }) => (probability === null ? "–" : percent(probability)),
  },
];
</script>

<template>
  <PagedRows v-model:page="page" :columns="columns" :found="data" :error="error" />
</template>
