<script setup lang="ts">
import {
  NAlert,
  NButton,
  NCollapse,
  NCollapseItem,
  NFormItem,
  NInput,
  NInputNumber,
  NModal,
  NRadioButton,
  NRadioGroup,
} from "naive-ui";
import { reactive, ref, watch } from "vue";
import { refreshActivity } from "../activity.ts";
import { call, useQuery, type Input } from "../api.ts";
import ModelInput, { type ModelChoice } from "./ModelInput.vue";
import PathInput from "./PathInput.vue";

const emit = defineEmits<{ close: []; started: [] }>();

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
const optional = reactive({ instruction: "", text: "", label: "", licence: "", credit: "" });
const error = ref<string>();

watch(defaults, (loaded) => {
  rows.value = [...(loaded?.rows ?? [])];
  out.value = loaded?.outputFolder ?? "";
});

function useSample(): void {
  sources.value = [...(defaults.value?.samples ?? [])];
  rows.value = [...(defaults.value?.sampleRows ?? [])];
}

async function start(): Promise<void> {
  const params: Input<"build"> = {
    ...teacher.value,
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value.trim() !== "")),
    sources: sources.value.map((source) => source.trim()).filter(Boolean),
    rows: rows.value,
    out: out.value.trim(),
    format: format.value,
  };
  try {
    await call("jobs.start", { kind: "build", params });
    await refreshActivity();
    emit("started");
    emit("close");
  } catch (failure) {
    error.value = (failure as Error).message;
  }
}
</script>

<template>
  <NModal
    show
    preset="card"
    title="Build a calibrated dataset"
    style="width: 620px"
    :mask-closable="false"
    @update:show="emit('close')"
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
        <NFormItem
          v-for="(label, name) in OPTIONAL"
          :key="name"
          :label="label"
          label-placement="left"
          :label-width="110"
          size="small"
        >
          <NInput
            v-model:value="optional[name]"
            :placeholder="name === 'instruction' ? defaults?.instruction : 'Optional'"
            :input-props="{ 'aria-label': label }"
          />
        </NFormItem>
      </NCollapseItem>
    </NCollapse>
    <template #footer>
      <div class="stack">
        <NAlert v-if="error" type="error">{{ error }}</NAlert>
        <div class="row actions">
          <NButton @click="emit('close')">Close</NButton>
          <NButton type="primary" :disabled="!sources.some((source) => source.trim())" @click="start"
            >Start the build</NButton
          >
        </div>
      </div>
    </template>
  </NModal>
</template>

<style scoped>
.sources {
  width: 100%;
  gap: 8px;
}
.columns {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 12px;
}
.format {
  flex: none;
  margin-left: 12px;
}
.actions {
  justify-content: flex-end;
}
</style>
