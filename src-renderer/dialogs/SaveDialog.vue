<script setup lang="ts">
import { NInput } from "naive-ui";
import { ref } from "vue";
import FormDialog from "./FormDialog.vue";
import PathInput from "./PathInput.vue";

const { suggested } = defineProps<{
  title: string;
  label: string;
  suggested: string;
  isPath?: boolean;
  save: (value: string) => Promise<unknown>;
}>();

const value = ref(suggested);
</script>

<template>
  <FormDialog :title="title" action="Save" :submit="() => save(value.trim())" :ready="value.trim() !== ''">
    <div class="stack">
      <p class="muted"><slot /></p>
      <PathInput v-if="isPath" v-model="value" :label="label" :kinds="['save']" />
      <NInput v-else v-model:value="value" :input-props="{ 'aria-label': label }" />
    </div>
  </FormDialog>
</template>
