<script setup lang="ts">
import { NAutoComplete } from "naive-ui";
import { useQuery } from "../api.ts";

defineProps<{ label: string; placeholder?: string }>();
const path = defineModel<string>({ required: true });

const { data: suggestions } = useQuery("paths.suggest", () => ({ typed: path.value }));
</script>

<template>
  <NAutoComplete
    :value="path"
    :options="suggestions?.filter((suggestion) => suggestion !== path)"
    :placeholder="placeholder"
    :input-props="{ 'aria-label': label, spellcheck: false }"
    @update:value="path = $event ?? ''"
  />
</template>
