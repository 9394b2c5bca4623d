<script setup lang="ts">
import { NButton, NCollapse, NCollapseItem, NFormItem, NInputNumber } from "naive-ui";
import { computed, ref } from "vue";
import { useQuery, type Input } from "../api.ts";
import { filledIn } from "../format.ts";
import JobDialog from "./JobDialog.vue";
import ModelInput, { type ModelChoice } from "./ModelInput.vue";
import OptionalFields from "./OptionalFields.vue";
import PathInput from "./PathInput.vue";

const OPTIONAL = {
  instruction: "Question",
  text: "Text column",
  label: "Label column",
  outOfScope: "Out-of-scope label",
  scores: "File of scores",
  encoder: "Encoder",
};

const { data: defaults } = useQuery("defaults", () => ({}));
const train = ref("");
const test = ref("");
const models = ref<ModelChoice[]>([{}]);
const perClass = ref<number | null>(null);
const examplesPerClass = ref<number | null>(1);
const optional = ref<Record<string, string>>({});

const params = computed((): Input<"worth"> => {
  const { outOfScope, scores, ...rest } = filledIn({ ...optional.value, test: test.value.trim() });
  return {
    ...rest,
    train: train.value.trim(),
    model: models.value.flatMap(({ model, quant }) =>
      quant && model && /^[\w.-]+\/[\w.-]+$/.test(model) ? `${model}:${quant}` : (model ?? []),
    ),
    perClass: perClass.value ?? undefined,
    examplesPerClass: examplesPerClass.value ?? 0,
    outOfScope: outOfScope ? [outOfScope] : undefined,
    scores: scores ? [scores] : [],
  };
});
</script>

<template>
  <JobDialog
    kind="worth"
    title="How many labels is a model worth?"
    action="Start the study"
    :params="params"
    :ready="params.train !== ''"
  >
    <NFormItem label="Training rows">
      <PathInput
        v-model="train"
        label="Training rows"
        placeholder="Path of a labelled table, or of a folder of splits"
      />
    </NFormItem>
    <NFormItem label="Test rows">
      <PathInput v-model="test" label="Test rows" placeholder="Optional: else the test split, or a fifth of the rows" />
    </NFormItem>
    <NFormItem label="Models">
      <div class="models">
        <ModelInput v-for="(_, index) in models" :key="index" v-model="models[index]" optional />
        <NButton text type="primary" @click="models.push({})">Add a model</NButton>
      </div>
    </NFormItem>
    <div class="columns">
      <NFormItem label="Test rows per class">
        <NInputNumber
          v-model:value="perClass"
          :min="1"
          :precision="0"
          placeholder="All"
          :input-props="{ 'aria-label': 'Test rows per class' }"
        />
      </NFormItem>
      <NFormItem label="Examples per class for a teacher">
        <NInputNumber
          v-model:value="examplesPerClass"
          :min="0"
          :precision="0"
          :input-props="{ 'aria-label': 'Examples per class' }"
        />
      </NFormItem>
    </div>
    <NCollapse>
      <NCollapseItem title="Question, columns and encoder">
        <OptionalFields
          v-model="optional"
          :labels="OPTIONAL"
          :placeholders="{ instruction: defaults?.instruction, encoder: defaults?.encoder }"
        />
      </NCollapseItem>
    </NCollapse>
  </JobDialog>
</template>

<style scoped>
.models {
  width: 100%;
}
</style>
