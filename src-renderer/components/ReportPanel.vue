<script setup lang="ts">
import { NDataTable, type DataTableColumns } from "naive-ui";
import { computed, ref } from "vue";
import type { ReportTable } from "../api.ts";
import { explained, link } from "./cells.ts";
import PageTurner from "./PageTurner.vue";
import PanelHead from "./PanelHead.vue";

/** With `onRows`, each row leads to the texts behind it. */
const { table, onRows } = defineProps<{ table: ReportTable; onRows?: (row: number) => void }>();

const PAGE_SIZE = 15;

const page = ref(1);
const rows = computed(() => table.rows.map((cells, key) => ({ key, cells })));
const columns = computed((): DataTableColumns<(typeof rows.value)[number]> => [
  ...table.head.map((heading, column) => {
    const title = heading[0].toUpperCase() + heading.slice(1);
    const isNumeric = column > 0 && table.rows.every((cells) => /^([\d–−+<]|$)/.test(cells[column]));
    return {
      key: column,
      title: table.terms?.[heading] ? explained(title, table.terms[heading]) : title,
      align: isNumeric ? ("right" as const) : ("left" as const),
      render: ({ cells }: { cells: string[] }) => cells[column],
    };
  }),
  ...(onRows
    ? [
        {
          key: "rows",
          title: "Texts",
          width: 64,
          align: "right" as const,
          render: ({ key }: { key: number }) => link("Show", () => onRows(key)),
        },
      ]
    : []),
]);
</script>

<template>
  <section class="panel stack" :aria-label="table.title">
    <PanelHead :title="table.title" :hint="table.note" :table="table" />
    <NDataTable
      :columns="columns"
      :data="rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)"
      :bordered="false"
      size="small"
    />
    <PageTurner
      v-if="rows.length > PAGE_SIZE"
      v-model="page"
      :total="rows.length"
      :page-size="PAGE_SIZE"
      style="margin: 0"
    />
  </section>
</template>
