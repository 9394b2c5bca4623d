<script setup lang="ts">
import { NFormItem, NInputNumber } from "naive-ui";

const { min = 0 } = defineProps<{ label: string; min?: number; max?: number; placeholder?: string; unit?: string }>();
const value = defineModel<number | null>({ required: true });
</script>

<template>
  <NFormItem :label="label">
    <NInputNumber
      v-model:value="value"
      :min="min"
      :max="max"
      :precision="unit ? undefined : 0"
      :show-button="false"
      :placeholder="placeholder ?? ''"
      :input-props="{ 'aria-label': label }"
      style="width: 100%"
    >
      <template v-if="unit" #suffix>{{ unit }}</template>
    </NInputNumber>
  </NFormItem>
</template>
