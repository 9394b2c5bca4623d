<script setup lang="ts" generic="Row extends { position: number }">
import { NAlert, NDataTable, type DataTableColumns } from "naive-ui";
import { count } from "../format.ts";

defineProps<{
  columns: DataTableColumns<Row>;
  found?: { rows: Row[]; total: number; pageSize: number };
  error?: string;
}>();
const page = defineModel<number>("page", { required: true });
</script>

<template>
  <NAlert v-if="error" type="error">{{ error }}</NAlert>
  <NDataTable
    v-else
    :columns="columns"
    :data="found?.rows"
    :loading="!found"
    :row-key="({ position }) => position"
    :pagination="{
      page,
      pageSize: found?.pageSize,
      itemCount: found?.total,
      prefix: () => `${count(found?.total ?? 0)} in all`,
    }"
    :bordered="false"
    size="small"
    remote
    @update:page="page = $event"
  />
</template>
