<script setup lang="ts">
import { NButton, NCheckbox, NFormItem, NRadioButton, NRadioGroup } from "naive-ui";
import { computed, ref, watch } from "vue";
import type { Start } from "../actions.ts";
import { startJob } from "../activity.ts";
import { useQuery, type Input } from "../api.ts";
import FoldedPart from "../components/FoldedPart.vue";
import { filledIn } from "../format.ts";
import FormDialog from "./FormDialog.vue";
import NumberField from "./NumberField.vue";
import OptionalFields from "./OptionalFields.vue";
import ModelInput, { type ModelChoice } from "./ModelInput.vue";
import PathInput from "./PathInput.vue";
import SourceInput from "./SourceInput.vue";

const { start } = defineProps<{ start: Start }>();

const SPLITS = ["Train", "Validation", "Test"];
const OPTIONAL = {
  instruction: "Question",
  text: "Text column",
  label: "Label column",
  licence: "Licence",
  credit: "Credit",
};

const { data: defaults } = useQuery("defaults", () => ({}));
const sources = ref([start.file ?? ""]);
const teacher = ref<ModelChoice>({});
const rows = ref<(number | null)[]>([]);
const out = ref("");
const format = ref<"jsonl" | "parquet">("jsonl");
const optional = ref<Record<string, string>>({});
const hard = ref(false);

watch(defaults, (loaded) => {
  rows.value = [...(loaded?.rows ?? [])];
  out.value = loaded?.outputFolder ?? "";
});

function useSample(): void {
  sources.value = [...(defaults.value?.samples ?? [])];
  rows.value = [...(defaults.value?.sampleRows ?? [])];
}

const params = computed((): Input<"build"> => ({
  ...teacher.value,
  ...filledIn(optional.value),
  sources: sources.value.map((source) => source.trim()).filter(Boolean),
  rows: rows.value.map((count) => count ?? 0),
  out: out.value.trim(),
  format: format.value,
  distractors: hard.value ? "hard" : "random",
}));
</script>

<template>
  <FormDialog
    :submit="() => startJob('build', params)"
    title="Build a calibrated dataset"
    action="Start the build"
    :ready="params.sources.length > 0"
  >
    <NFormItem label="Labelled texts">
      <div class="stack sources">
        <SourceInput
          :kinds="['file', 'folder']"
          v-for="(_, index) in sources"
          :key="index"
          v-model="sources[index]"
          :label="`Source ${index + 1}`"
          placeholder="Path of a table, or of a folder of splits"
        />
        <div class="row spread">
          <NButton text type="primary" @click="sources.push('')">Add a source</NButton>
          <NButton text type="primary" :disabled="!defaults" @click="useSample">Use the sample</NButton>
        </div>
      </div>
    </NFormItem>
    <NFormItem label="Teacher"><ModelInput v-model="teacher" /></NFormItem>
    <div class="columns">
      <NumberField v-for="(split, index) in SPLITS" :key="split" v-model="rows[index]" :label="`${split} rows`" />
    </div>
    <NFormItem label="Write to">
      <PathInput v-model="out" label="Output folder" :kinds="['folder']" />
      <NRadioGroup v-model:value="format" class="format">
        <NRadioButton value="jsonl">JSONL</NRadioButton>
        <NRadioButton value="parquet">Parquet</NRadioButton>
      </NRadioGroup>
    </NFormItem>
    <FoldedPart title="Question, columns and credit">
      <OptionalFields v-model="optional" :labels="OPTIONAL" :placeholders="{ instruction: defaults?.instruction }" />
      <NCheckbox v-model:checked="hard">Hard distractors: the wrong labels nearest to each text</NCheckbox>
    </FoldedPart>
  </FormDialog>
</template>

<style scoped>
.sources {
  width: 100%;
  gap: 8px;
}
.format {
  flex: none;
  margin-left: 12px;
}
</style>
