<script setup lang="ts">
import { ref } from "vue";
import { startJob } from "../activity.ts";
import FormDialog from "./FormDialog.vue";
import PathInput from "./PathInput.vue";

defineProps<{ start: object }>();

const folder = ref("");
</script>

<template>
  <FormDialog
    title="Import scores"
    action="Import"
    :ready="folder.trim() !== ''"
    :submit="() => startJob('importScores', { folder: folder.trim() })"
  >
    <div class="stack">
      <p class="muted">
        A folder of per-order score files, a whole tree of them, or a dataset of typed decisions. Each becomes a run.
      </p>
      <PathInput v-model="folder" label="Folder of scores" :kinds="['folder']" />
    </div>
  </FormDialog>
</template>
