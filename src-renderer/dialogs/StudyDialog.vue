<script setup lang="ts">
import { NButton, NFormItem } from "naive-ui";
import { computed, ref } from "vue";
import type { Start } from "../actions.ts";
import { startJob } from "../activity.ts";
import { useQuery, type Input } from "../api.ts";
import FoldedPart from "../components/FoldedPart.vue";
import { filledIn } from "../format.ts";
import FormDialog from "./FormDialog.vue";
import ModelInput, { type ModelChoice } from "./ModelInput.vue";
import NumberField from "./NumberField.vue";
import OptionalFields from "./OptionalFields.vue";
import PathInput from "./PathInput.vue";
import SourceInput from "./SourceInput.vue";

const { start } = defineProps<{ start: Start }>();

const OPTIONAL = {
  instruction: "Question",
  text: "Text column",
  label: "Label column",
  outOfScope: "Out-of-scope label",
  scores: "File of scores",
  encoder: "Encoder",
};

const { data: defaults } = useQuery("defaults", () => ({}));
const train = ref(start.file ?? "");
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
  <FormDialog
    :submit="() => startJob('worth', params)"
    title="How many labels is a model worth?"
    action="Start the study"
    :ready="params.train !== ''"
  >
    <NFormItem label="Training rows">
      <SourceInput
        v-model="train"
        :kinds="['file', 'folder']"
        label="Training rows"
        placeholder="Path of a labelled table, or of a folder of splits"
      />
    </NFormItem>
    <NFormItem label="Test rows">
      <PathInput v-model="test" label="Test rows" placeholder="Optional: else the test split, or a fifth of the rows" />
    </NFormItem>
    <NFormItem label="Models">
      <div class="models">
        <ModelInput
          v-for="(_, index) in models"
          :key="index"
          v-model="models[index]"
          :label="`Model ${index + 1}`"
          optional
        />
        <NButton text type="primary" @click="models.push({})">Add a model</NButton>
      </div>
    </NFormItem>
    <div class="columns">
      <NumberField v-model="perClass" label="Test rows per class" :min="1" placeholder="All" />
      <NumberField v-model="examplesPerClass" label="Examples per class for a teacher" />
    </div>
    <FoldedPart title="Question, columns and encoder">
      <OptionalFields
        v-model="optional"
        :labels="OPTIONAL"
        :placeholders="{ instruction: defaults?.instruction, encoder: defaults?.encoder }"
      />
    </FoldedPart>
  </FormDialog>
</template>

<style scoped>
.models {
  width: 100%;
}
</style>
