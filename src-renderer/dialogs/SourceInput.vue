<script setup lang="ts">
import { NAlert } from "naive-ui";
import { computed } from "vue";
import { contents } from "../activity.ts";
import { call, type PathKind } from "../api.ts";
import { useAttempts } from "../attempt.ts";
import PickOne from "../components/PickOne.vue";
import { filledIn } from "../format.ts";
import PathInput from "./PathInput.vue";

defineProps<{ label: string; placeholder?: string; kinds?: PathKind[] }>();
const path = defineModel<string>({ required: true });
/** The form's fields, of which choosing a dataset sets `text` and `label`. */
const columns = defineModel<Record<string, string>>("columns");

const { error, attempt } = useAttempts();
const datasets = computed(() => contents.value?.datasets.map(({ id, name }): [number, string] => [id, name]) ?? []);

async function use(id: number): Promise<void> {
  const { file, text, label } = await call("datasets.file", { id });
  path.value = file;
  columns.value = filledIn({ ...columns.value, text, label });
}
</script>

<template>
  <div class="stack source">
    <div>
      <PathInput v-model="path" :label="label" :placeholder="placeholder" :kinds="kinds" />
      <PickOne
        v-if="datasets.length > 0"
        :model-value="0"
        :label="`A dataset as ${label.toLowerCase()}`"
        :options="[[0, 'or a dataset'], ...datasets]"
        style="width: 130px; flex: none; height: 34px"
        @update:model-value="$event && attempt(() => use($event))"
      />
    </div>
    <NAlert v-if="error" type="error">{{ error }}</NAlert>
  </div>
</template>

<style scoped>
.source {
  width: 100%;
  gap: 8px;
}
.source > div:first-child {
  display: flex;
  gap: 8px;
}
</style>
