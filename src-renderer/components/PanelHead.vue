<script setup lang="ts">
import { useTemplateRef } from "vue";
import { call } from "../api.ts";
import { cellsOf, download } from "../download.ts";
import SmallMenu from "./SmallMenu.vue";

/** `table` offers an export: of these cells or, where it is true, of the table that the panel shows. */
const { title, table } = defineProps<{
  title: string;
  hint: string;
  table?: true | { head: string[]; rows: string[][] };
}>();

const root = useTemplateRef("root");

async function save(format: "csv" | "md" | "tex"): Promise<void> {
  const { head, rows } =
    typeof table === "object"
      ? table
      : cellsOf(root.value?.closest("section")?.querySelector("table") as HTMLTableElement);
  download(`${title}.${format}`, await call("tables.text", { head, rows, format }));
}
</script>

<template>
  <div ref="root" class="head">
    <div>
      <h2>{{ title }}</h2>
      <p class="small muted">{{ hint }}</p>
    </div>
    <div class="row">
      <slot />
      <SmallMenu
        v-if="table"
        :label="`Export the table: ${title}`"
        :items="{ csv: 'CSV', md: 'Markdown', tex: 'LaTeX' }"
        :choose="save"
      />
    </div>
  </div>
</template>

<style scoped>
.head {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 8px 16px;
}
.row {
  flex: none;
}
</style>
