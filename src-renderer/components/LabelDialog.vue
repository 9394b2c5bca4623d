<script setup lang="ts">
import { NCheckbox, NCollapse, NCollapseItem, NFormItem, NInput, NInputNumber, NSelect } from "naive-ui";
import { computed, ref } from "vue";
import { useQuery, type Input } from "../api.ts";
import { filledIn } from "../format.ts";
import JobDialog from "./JobDialog.vue";
import ModelInput, { type ModelChoice } from "./ModelInput.vue";
import OptionalFields from "./OptionalFields.vue";
import PathInput from "./PathInput.vue";

const OPTIONAL = {
  text: "Text columns",
  label: "Label column",
  none: "None of these",
  descriptions: "Descriptions file",
  encoder: "Encoder",
};

const { data: defaults } = useQuery("defaults", () => ({}));
const { data: saved } = useQuery("policies.list", () => ({}));
const file = ref("");
const options = ref("");
const target = ref<number | null>(null);
const policy = ref<string | null>(null);
const labelsAreRandom = ref(false);
const teacher = ref<ModelChoice>({});
const optional = ref<Record<string, string>>({});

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
  <JobDialog kind="label" title="Label a file" action="Start labelling" :params="params" :ready="params.file !== ''">
    <NFormItem label="Table of texts"
      ><PathInput v-model="file" label="Table of texts" placeholder="Its labels may be partly filled in, or missing"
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
      <NFormItem label="Accuracy to promise">
        <NInputNumber
          v-model:value="target"
          :min="50"
          :max="99.9"
          :placeholder="String(100 * (defaults?.target ?? 0))"
          :input-props="{ 'aria-label': 'Accuracy to promise' }"
        >
          <template #suffix>%</template>
        </NInputNumber>
      </NFormItem>
      <NFormItem label="Saved policy">
        <NSelect
          v-model:value="policy"
          :options="saved?.policies.map(({ name }) => ({ label: name, value: name }))"
          placeholder="None: learn from this file"
          clearable
        />
      </NFormItem>
    </div>
    <NCollapse>
      <NCollapseItem title="Columns, encoder and teacher">
        <OptionalFields v-model="optional" :labels="OPTIONAL" :placeholders="{ encoder: defaults?.encoder }" />
        <NFormItem label="Teacher" label-placement="left" :label-width="130" size="small"
          ><ModelInput v-model="teacher" optional
        /></NFormItem>
        <NCheckbox v-model:checked="labelsAreRandom">The labelled rows are a random sample of the file</NCheckbox>
      </NCollapseItem>
    </NCollapse>
  </JobDialog>
</template>
