<script setup lang="ts">
import { NCheckbox, NFormItem, NInput } from "naive-ui";
import { computed, ref } from "vue";
import type { Start } from "../actions.ts";
import { startJob } from "../activity.ts";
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
};

const { data: defaults } = useQuery("defaults", () => ({}));
const { data: saved } = useQuery("policies.list", () => ({}));
const file = ref(start.file ?? "");
const options = ref("");
const target = ref<number | null>(null);
const policy = ref<string | null>(null);
const labelsAreRandom = ref(false);
const teacher = ref<ModelChoice>({});
const optional = ref(filledIn({ text: start.text, label: start.label }));

const params = computed((): Input<"label"> => ({
  ...filledIn({ ...optional.value, options: policy.value ? "" : options.value }),
  ...teacher.value,
  file: file.value.trim(),
  target: target.value === null ? undefined : target.value / 100,
  policy: policy.value ?? undefined,
  labelsAreRandom: labelsAreRandom.value || undefined,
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
        v-model:columns="optional"
        label="Table of texts"
        placeholder="Its labels may be partly filled in, or missing"
    /></NFormItem>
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
        :placeholder="String(100 * (defaults?.target ?? 0))"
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
    </FoldedPart>
  </FormDialog>
</template>
