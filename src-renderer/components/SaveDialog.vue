<script setup lang="ts">
import { NAlert, NButton, NInput, NModal } from "naive-ui";
import { ref } from "vue";
import PathInput from "./PathInput.vue";

const { suggested, save } = defineProps<{
  title: string;
  label: string;
  suggested: string;
  isPath?: boolean;
  save: (value: string) => Promise<void>;
}>();
const emit = defineEmits<{ close: [] }>();

const value = ref(suggested);
const error = ref<string>();
const saving = ref(false);

async function submit(): Promise<void> {
  saving.value = true;
  await save(value.value.trim()).then(
    () => emit("close"),
    (failure: Error) => (error.value = failure.message),
  );
  saving.value = false;
}
</script>

<template>
  <NModal show preset="card" :title="title" style="width: 560px" @update:show="emit('close')">
    <form class="stack" @submit.prevent="submit">
      <p class="muted"><slot /></p>
      <PathInput v-if="isPath" v-model="value" :label="label" />
      <NInput v-else v-model:value="value" :input-props="{ 'aria-label': label }" />
      <NAlert v-if="error" type="error">{{ error }}</NAlert>
      <NButton type="primary" attr-type="submit" :loading="saving" style="align-self: end">Save</NButton>
    </form>
  </NModal>
</template>
