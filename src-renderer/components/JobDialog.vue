<script setup lang="ts">
import { NAlert, NButton, NModal } from "naive-ui";
import { ref } from "vue";
import { refreshActivity } from "../activity.ts";
import { call } from "../api.ts";

const { kind, params } = defineProps<{ kind: string; title: string; action: string; params: object; ready: boolean }>();
const emit = defineEmits<{ close: []; started: [jobId: number] }>();

const error = ref<string>();

async function start(): Promise<void> {
  try {
    const { id } = await call("jobs.start", { kind, params });
    emit("started", id);
    emit("close");
    await refreshActivity();
  } catch (failure) {
    error.value = (failure as Error).message;
  }
}
</script>

<template>
  <NModal show preset="card" :title="title" style="width: 620px" :mask-closable="false" @update:show="emit('close')">
    <slot />
    <template #footer>
      <div class="stack">
        <NAlert v-if="error" type="error">{{ error }}</NAlert>
        <div class="row actions">
          <NButton @click="emit('close')">Close</NButton>
          <NButton type="primary" :disabled="!ready" @click="start">{{ action }}</NButton>
        </div>
      </div>
    </template>
  </NModal>
</template>

<style scoped>
.actions {
  justify-content: flex-end;
}
</style>
