<script setup lang="ts">
import { ref } from "vue";
import { arrival, refreshActivity } from "../activity.ts";
import { call } from "../api.ts";
import { go } from "../route.ts";
import FormDialog from "./FormDialog.vue";
import PathInput from "./PathInput.vue";

const { start } = defineProps<{ start: { file?: string } }>();

const file = ref(start.file ?? "");

async function takeOver(): Promise<void> {
  const { labellingId, notes } = await call("labellings.import", { file: file.value.trim() });
  await refreshActivity();
  arrival.value = { id: labellingId, notes };
  go("labellings", labellingId);
}
</script>

<template>
  <FormDialog title="Take over a labelling" action="Take it in" :ready="file.trim() !== ''" :submit="takeOver">
    <div class="stack">
      <p class="muted">
        A file that "Hand over" wrote. If this workspace has the labelling already, the two are joined, and every label
        of both is kept.
      </p>
      <PathInput v-model="file" label="File of a labelling" />
    </div>
  </FormDialog>
</template>
