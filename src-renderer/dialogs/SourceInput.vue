<script setup lang="ts">
import { NInput } from "naive-ui";
import { computed } from "vue";
import { datasetAddress, readDatasetAddress } from "../../src-shared/dataset-address.ts";
import { contents, sourceName } from "../activity.ts";
import type { PathKind } from "../api.ts";
import PickOne from "../components/PickOne.vue";
import PathInput from "./PathInput.vue";

defineProps<{ label: string; placeholder?: string; kinds?: PathKind[] }>();
/** A path, or a dataset's address. */
const source = defineModel<string>({ required: true });

const datasets = computed(() => contents.value?.datasets.map(({ id, name }): [number, string] => [id, name]) ?? []);
const chosen = computed({
  get: () => readDatasetAddress(source.value)?.id ?? 0,
  set: (id) => (source.value = id ? datasetAddress(id) : ""),
});
</script>

<template>
  <div class="source">
    <NInput
      v-if="chosen"
      :value="`The dataset ${sourceName(source)}`"
      readonly
      :input-props="{ 'aria-label': label }"
    />
    <PathInput v-else v-model="source" :label="label" :placeholder="placeholder" :kinds="kinds" />
    <PickOne
      v-if="datasets.length > 0"
      v-model="chosen"
      :label="`A dataset as ${label.toLowerCase()}`"
      :options="[[0, chosen ? 'or a file' : 'or a dataset'], ...datasets]"
      style="width: 130px; flex: none; height: 34px"
    />
  </div>
</template>

<style scoped>
.source {
  display: flex;
  width: 100%;
  gap: 8px;
}
</style>
