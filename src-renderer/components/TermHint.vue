<script setup lang="ts">
import { NTooltip } from "naive-ui";

defineProps<{ term: string; meaning: string }>();
</script>

<template>
  <NTooltip style="max-width: 320px">
    <template #trigger
      ><span tabindex="0">{{ term }}</span></template
    >
    {{ meaning }}
  </NTooltip>
</template>

<style scoped>
span {
  cursor: help;
  text-decoration: underline dotted var(--muted);
  text-underline-offset: 3px;
}
</style>
