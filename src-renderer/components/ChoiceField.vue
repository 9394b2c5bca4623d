<script setup lang="ts">
import { NSelect } from "naive-ui";

const { width = 150 } = defineProps<{ label: string; options: string[]; width?: number }>();
const index = defineModel<number>({ required: true });
</script>

<template>
  <div class="row">
    <span class="muted">{{ label }}</span>
    <NSelect
      v-model:value="index"
      :options="options.map((label, value) => ({ label, value }))"
      :style="{ width: `${width}px` }"
      :input-props="{ 'aria-label': label }"
      :consistent-menu-width="false"
      size="small"
      filterable
    />
  </div>
</template>
