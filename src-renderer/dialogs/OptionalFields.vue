<script setup lang="ts">
import { NFormItem, NInput } from "naive-ui";

defineProps<{ labels: Record<string, string>; placeholders?: Record<string, string | undefined> }>();
const fields = defineModel<Record<string, string>>({ required: true });
</script>

<template>
  <NFormItem
    v-for="(label, name) in labels"
    :key="name"
    :label="label"
    label-placement="left"
    :label-width="130"
    size="small"
  >
    <NInput
      :value="fields[name] ?? ''"
      :placeholder="placeholders?.[name] ?? 'Optional'"
      :input-props="{ 'aria-label': label }"
      @update:value="fields = { ...fields, [name]: $event }"
    />
  </NFormItem>
</template>
