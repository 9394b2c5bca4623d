<script setup lang="ts">
import {
  NButton,
  NCheckbox,
  NCollapse,
  NCollapseItem,
  NFormItem,
  NInputNumber,
  NRadioButton,
  NRadioGroup,
} from "naive-ui";
import { computed, ref, watch } from "vue";
import { useQuery, type Input } from "../api.ts";
import { filledIn } from "../format.ts";
import JobDialog from "./JobDialog.vue";
import OptionalFields from "./OptionalFields.vue";
import ModelInput, { type ModelChoice } from "./ModelInput.vue";
import PathInput from "./PathInput.vue";

const SPLITS = ["Train", "Validation", "Test"];
const OPTIONAL = {
  instruction: "Question",
  text: "Text column",
  label: "Label column",
  licence: "Licence",
  credit: "Credit",
};

const { data: defaults } = useQuery("defaults", () => ({}));
const sources = ref([""]);
const teacher = ref<ModelChoice>({});
const rows = ref<number[]>([]);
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
  rows: rows.value,
  out: out.value.trim(),
  format: format.value,
  distractors: hard.value ? "hard" : "random",
}));
</script>

<template>
  <JobDialog
    kind="build"
    title="Build a calibrated dataset"
    action="Start the build"
    :params="params"
    :ready="params.sources.length > 0"
  >
    <NFormItem label="Labelled texts">
      <div class="stack sources">
        <PathInput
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
      <NFormItem v-for="(split, index) in SPLITS" :key="split" :label="`${split} rows per source`">
        <NInputNumber
          v-model:value="rows[index]"
          :min="0"
          :precision="0"
          :step="50"
          :input-props="{ 'aria-label': `${split} rows` }"
        />
      </NFormItem>
    </div>
    <NFormItem label="Write to">
      <PathInput v-model="out" label="Output folder" />
      <NRadioGroup v-model:value="format" class="format">
        <NRadioButton value="jsonl">JSONL</NRadioButton>
        <NRadioButton value="parquet">Parquet</NRadioButton>
      </NRadioGroup>
    </NFormItem>
    <NCollapse>
      <NCollapseItem title="Question, columns and credit">
        <OptionalFields v-model="optional" :labels="OPTIONAL" :placeholders="{ instruction: defaults?.instruction }" />
        <NCheckbox v-model:checked="hard">Hard distractors: the wrong labels nearest to each text</NCheckbox>
      </NCollapseItem>
    </NCollapse>
  </JobDialog>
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
