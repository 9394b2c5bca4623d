<script setup lang="ts">
import { NDrawer, NDrawerContent } from "naive-ui";

/** Open while it has a title. */
defineProps<{ title: string | undefined }>();
defineEmits<{ close: [] }>();
</script>

<template>
  <NDrawer :show="title !== undefined" :aria-label="title" width="min(980px, 92vw)" @update:show="$emit('close')">
    <NDrawerContent v-if="title !== undefined" :title="title" closable
      ><div tabindex="0"><slot /></div
    ></NDrawerContent>
  </NDrawer>
</template>
