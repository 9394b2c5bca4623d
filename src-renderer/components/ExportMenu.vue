<script setup lang="ts" generic="Format extends string">
import { NButton, NDropdown } from "naive-ui";
import { ref } from "vue";
import { useAttempts } from "../attempt.ts";

const { save } = defineProps<{ label: string; formats: Record<Format, string>; save: (format: Format) => Promise<void> }>();

/** While it is open, Enter chooses from the menu, and must not press the button again. */
const isOpen = ref(false);
const { error, attempt } = useAttempts();
</script>

<template>
  <span class="row">
    <span v-if="error" class="small" role="alert">{{ error }}</span>
    <NDropdown v-model:show="isOpen" trigger="click" placement="bottom-end" :options="Object.entries<string>(formats).map(([key, label]) => ({ key, label }))" @select="attempt(() => save($event))">
      <NButton quaternary size="tiny" class="muted" aria-haspopup="menu" :aria-label="label" @keydown.enter="isOpen && $event.preventDefault()">Export ▾</NButton>
    </NDropdown>
  </span>
</template>
