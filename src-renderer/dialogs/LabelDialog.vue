<script setup lang="ts">
import { NCheckbox, NFormItem, NInput } from "naive-ui";
import { computed, ref, useId } from "vue";
import type { Start } from "../actions.ts";
import { contents, startJob } from "../activity.ts";
import { useQuery, type Input } from "../api.ts";
import FoldedPart from "../components/FoldedPart.vue";
import PickOne from "../components/PickOne.vue";
import { filledIn } from "../format.ts";
import FormDialog from "./FormDialog.vue";
import ModelInput, { type ModelChoice } from "./ModelInput.vue";
import NumberField from "./NumberField.vue";
import OptionalFields from "./OptionalFields.vue";
import SourceInput from "./SourceInput.vue";

const { start } = defineProps<{ start: Start }>();

const OPTIONAL = {
  text: "Text columns",
  label: "Label column",
  none: "None of these",
  descriptions: "Descriptions file",
  encoder: "Encoder",
  author: "Labelled by",
};

const { data: defaults } = useQuery("defaults", () => ({}));
const { data: saved } = useQuery("policies.list", () => ({}));
const file = ref(start.file ?? "");
const question = ref(start.question ?? "");
const questionList = useId();
const newLabels = ref(false);
const recover = ref(false);
const options = ref("");
const target = ref<number | null>(null);
const policy = ref<string | null>(null);
const labelsAreRandom = ref(false);
const teacher = ref<ModelChoice>({});
const optional = ref<Record<string, string>>({});

const params = computed((): Input<"label"> => ({
  ...filledIn({ ...optional.value, question: question.value, options: policy.value ? "" : options.value }),
  ...teacher.value,
  file: file.value.trim(),
  target: target.value === null ? undefined : target.value / 100,
  policy: policy.value ?? undefined,
  labelsAreRandom: labelsAreRandom.value || undefined,
  newLabels: newLabels.value || undefined,
  recover: recover.value || undefined,
}));
</script>

<template>
  <FormDialog
    :submit="() => startJob('label', params)"
    title="Label a file"
    action="Start labelling"
    :ready="params.file !== ''"
  >
    <NFormItem label="Table of texts"
      ><SourceInput
        v-model="file"
        label="Table of texts"
        placeholder="Your own, or one that Credence wrote and you have filled in"
    /></NFormItem>
    <NFormItem label="Question">
      <NInput
        v-model:value="question"
        placeholder="A saved one, to start from its labels, or a new name. Else the table's own"
        :input-props="{ 'aria-label': 'Question', list: questionList }"
      />
      <datalist :id="questionList">
        <option v-for="{ id, name } in contents?.questions" :key="id" :value="name" />
      </datalist>
    </NFormItem>
    <NFormItem label="Options">
      <NInput
        v-model:value="options"
        :disabled="policy !== null"
        placeholder="billing, delivery, returns; or leave it to the file's labels"
        :input-props="{ 'aria-label': 'Options' }"
      />
    </NFormItem>
    <div class="columns">
      <NumberField
        v-model="target"
        label="Accuracy to promise"
        :min="50"
        :max="99.9"
        unit="%"
        :placeholder="`${100 * (defaults?.target ?? 0)}, or as before`"
      />
      <NFormItem label="Saved policy">
        <PickOne
          v-model="policy"
          label="Saved policy"
          :options="[
            [null, 'None: learn from this file'],
            ...(saved?.policies.map(({ name }): [string, string] => [name, name]) ?? []),
          ]"
        />
      </NFormItem>
    </div>
    <FoldedPart title="Columns, encoder and teacher">
      <OptionalFields v-model="optional" :labels="OPTIONAL" :placeholders="{ encoder: defaults?.encoder }" />
      <NFormItem label="Teacher" label-placement="left" :label-width="130" size="small"
        ><ModelInput v-model="teacher" optional
      /></NFormItem>
      <NCheckbox v-model:checked="labelsAreRandom">The labelled rows are a random sample of the file</NCheckbox>
      <NCheckbox v-model:checked="newLabels">Labels that look like slips are new classes</NCheckbox>
      <NCheckbox v-model:checked="recover">Recover an output whose labelling is lost or deleted</NCheckbox>
    </FoldedPart>
  </FormDialog>
</template>
