<script setup lang="ts">
import { NAlert, NButton, NCard, NModal } from "naive-ui";
import { useAttempts } from "../attempt.ts";

const {
  submit,
  ready = true,
  width = 620,
} = defineProps<{
  title: string;
  action: string;
  submit: () => Promise<unknown>;
  ready?: boolean;
  isDestructive?: boolean;
  width?: number;
}>();
const emit = defineEmits<{ close: [] }>();

const { busy, error, attempt } = useAttempts();

async function onSubmit(): Promise<void> {
  if (ready && !busy.value && (await attempt(submit))) emit("close");
}
</script>

<template>
  <NModal show :mask-closable="false" @update:show="emit('close')">
    <NCard role="dialog" aria-modal="true" :aria-label="title" :bordered="false" :style="{ width: `${width}px` }">
      <form @submit.prevent="onSubmit">
        <h2>{{ title }}</h2>
        <slot />
        <div class="stack end">
          <NAlert v-if="error" type="error">{{ error }}</NAlert>
          <div class="row">
            <NButton @click="emit('close')">Cancel</NButton>
            <NButton
              :type="isDestructive ? 'error' : 'primary'"
              attr-type="submit"
              :disabled="!ready"
              :loading="busy"
              >{{ action }}</NButton
            >
          </div>
        </div>
      </form></NCard
    >
  </NModal>
</template>

<style scoped>
h2 {
  margin: 0 0 18px;
  font-size: 18px;
}
.end {
  margin-top: 20px;
}
.end .row {
  justify-content: flex-end;
}
</style>
