<script setup lang="ts">
import { NCheckbox, NFormItem } from "naive-ui";
import { computed, ref } from "vue";
import { readDatasetAddress } from "../../src-shared/dataset-address.ts";
import type { Start } from "../actions.ts";
import { contents, startJob } from "../activity.ts";
import { useQuery, type Input } from "../api.ts";
import FoldedPart from "../components/FoldedPart.vue";
import PickOne from "../components/PickOne.vue";
import { filledIn } from "../format.ts";
import FormDialog from "./FormDialog.vue";
import ModelInput, { type ModelChoice } from "./ModelInput.vue";
import OptionalFields from "./OptionalFields.vue";
import SourceInput from "./SourceInput.vue";

const { start } = defineProps<{ start: Start }>();

const ORDERS: [string | undefined, string][] = [
  [undefined, "As suits the number of options"],
  ["1", "One"],
  ["cyclic", "Every cyclic shift"],
  ["all", "Every permutation"],
];
const OPTIONAL = {
  examples: "File of examples",
  text: "Text columns",
  label: "Label column",
  out: "Also write files at",
};

const file = ref(start.file ?? "");
const question = ref(start.question);
const teacher = ref<ModelChoice>({});
const orders = ref<string>();
const adaptive = ref(false);
const optional = ref<Record<string, string>>({});

const questions = computed(() => contents.value?.questions.map(({ name }): [string, string] => [name, name]) ?? []);
const { data: dataset } = useQuery("datasets.show", () => {
  const address = readDatasetAddress(file.value);
  return address && { id: address.id };
});
/** The dataset's labels answer another question than the chosen one, so only a person can say that they fit. */
const otherLabels = computed(() => {
  const { questions: own = [], questionId } = (readDatasetAddress(file.value) && dataset.value) || {};
  const isOwn = question.value === undefined || own.some(({ name }) => name === question.value);
  return isOwn ? undefined : own.find(({ id }) => id === questionId);
});
const takesOtherLabels = ref(false);
const params = computed((): Input<"score"> => ({
  label: takesOtherLabels.value ? otherLabels.value?.column : undefined,
  ...filledIn(optional.value),
  ...teacher.value,
  file: file.value.trim(),
  question: question.value,
  orders: orders.value,
  adaptive: adaptive.value,
}));
</script>

<template>
  <FormDialog
    title="Score under several orders"
    action="Start scoring"
    :ready="params.file !== ''"
    :submit="() => startJob('score', params)"
  >
    <NFormItem label="Texts"
      ><SourceInput v-model="file" label="Texts to score" placeholder="Path of a table"
    /></NFormItem>
    <NFormItem label="Teacher"><ModelInput v-model="teacher" /></NFormItem>
    <div class="columns">
      <NFormItem label="Question"
        ><PickOne
          v-model="question"
          label="Question"
          :options="[[undefined, 'The table\'s own labels or options'], ...questions]"
      /></NFormItem>
      <NFormItem label="Orders"><PickOne v-model="orders" label="Orders" :options="ORDERS" /></NFormItem>
    </div>
    <NCheckbox v-if="otherLabels" v-model:checked="takesOtherLabels" style="margin-bottom: 16px">
      Its labels for “{{ otherLabels.name }}” are the right answers to this question too
    </NCheckbox>
    <FoldedPart title="Examples, columns and files">
      <OptionalFields v-model="optional" :labels="OPTIONAL" />
      <NCheckbox v-model:checked="adaptive">Give a row further orders only while it is in doubt</NCheckbox>
    </FoldedPart>
  </FormDialog>
</template>
