<script setup lang="ts" generic="Row extends { position: number }">
import { NAlert, NDataTable, type DataTableColumns } from "naive-ui";
import PageTurner from "./PageTurner.vue";

defineProps<{
  columns: DataTableColumns<Row>;
  found?: { rows: Row[]; total: number; pageSize: number };
  error?: string;
}>();
const page = defineModel<number>("page", { required: true });
</script>

<template>
  <NAlert v-if="error" type="error">{{ error }}</NAlert>
  <div v-else>
    <NDataTable
      :columns="columns"
      :data="found?.rows"
      :loading="!found"
      :row-key="({ position }) => position"
      :bordered="false"
      size="small"
    >
      <template #empty><span class="muted">No rows here. Choose something wider.</span></template>
    </NDataTable>
    <PageTurner v-if="found" v-model="page" :total="found.total" :page-size="found.pageSize" />
  </div>
</template>
