<script setup lang="ts">
import { NSelect } from "naive-ui";
import { computed } from "vue";
import { useQuery } from "../api.ts";

export interface ModelChoice {
  model?: string;
  quant?: string;
}

const { optional } = defineProps<{ optional?: boolean }>();
const choice = defineModel<ModelChoice>({ required: true });

const { data: installed } = useQuery("models.list", () => ({}));
const { data: offer, error } = useQuery("models.offer", () =>
  optional && !choice.value.model ? undefined : choice.value,
);

const options = computed(() =>
  installed.value?.models
    .filter(({ quant }) => quant !== "ONNX")
    .map(({ name, quant }) => ({ label: `${name} (${quant})`, value: `${name}\n${quant}` })),
);
const value = computed({
  get: () => [choice.value.model, choice.value.quant].filter(Boolean).join("\n") || null,
  set: (picked) => {
    const [model, quant] = picked?.split("\n") ?? [];
    choice.value = { model, quant };
  },
});
const hint = computed(() => {
  if (optional && !choice.value.model) return "";
  if (/^https?:/.test(offer.value?.name ?? "")) return "Your texts will be sent to this address.";
  if (!offer.value) return error.value ?? "Looking for the model…";
  const { downloadBytes } = offer.value;
  return downloadBytes > 0
    ? `Will download ${(downloadBytes / 1e9).toFixed(2)} GB first.`
    : "On this machine: nothing to download.";
});
</script>

<template>
  <div class="model">
    <NSelect
      v-model:value="value"
      :options="options"
      :placeholder="
        (optional ? undefined : offer?.name) ??
        `${optional ? 'Optional: a' : 'A'} Hugging Face repository, .gguf file, folder or URL`
      "
      :input-props="{ 'aria-label': 'Teacher' }"
      filterable
      tag
      clearable
    />
    <p class="small muted">{{ hint }}</p>
  </div>
</template>

<style scoped>
.model {
  width: 100%;
}
p {
  margin-top: 4px;
}
</style>
