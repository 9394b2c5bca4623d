<script setup lang="ts">
import { NInput } from "naive-ui";
import { computed, ref, useId, watch } from "vue";
import { useQuery } from "../api.ts";
import { byteSize } from "../format.ts";

export interface ModelChoice {
  model?: string;
  quant?: string;
}

const { optional, label = "Teacher" } = defineProps<{ optional?: boolean; label?: string }>();
const choice = defineModel<ModelChoice>({ required: true });

const id = useId();
const { data: installed } = useQuery("models.list", () => ({}));
const teachers = computed(
  () =>
    installed.value?.models
      .filter(({ quant }) => quant !== "ONNX")
      .map(({ name, quant }) => ({ model: name, quant, text: `${name} (${quant})` })) ?? [],
);

const typed = ref(choice.value.model ?? "");
watch(typed, (text) => {
  const { model = text.trim() || undefined, quant } = teachers.value.find((teacher) => teacher.text === text) ?? {};
  choice.value = { model, quant };
});

/** The hub is asked about a name only once it has been typed out, and never about one that the user did not type. */
const settled = ref<ModelChoice>({});
const {
  data: offer,
  error,
  pending,
} = useQuery("models.offer", () => (settled.value.model ? settled.value : undefined));
const { data: shelf } = useQuery("models.shelf", () => (optional ? undefined : {}));

const hint = computed(() => {
  const { model, quant } = choice.value;
  if (/^https?:\/\/(?!(huggingface|hf)\.co\/)/.test(model ?? "")) return "Your texts will be sent to this address.";
  const isHere = quant ?? teachers.value.some((teacher) => teacher.model === (model ?? shelf.value?.defaultTeacher));
  if (isHere) return "On this machine: nothing to download.";
  if (!model) return optional || !shelf.value ? "" : "This will be downloaded first.";
  if (settled.value.model !== model || pending.value) return "";
  return (
    error.value ??
    (offer.value?.downloadBytes
      ? `Will download ${byteSize(offer.value.downloadBytes)} first.`
      : "On this machine: nothing to download.")
  );
});
</script>

<template>
  <div class="model">
    <NInput
      v-model:value="typed"
      :placeholder="
        shelf?.defaultTeacher ?? `${optional ? 'Optional: a' : 'A'} Hugging Face repository, .gguf file, folder or URL`
      "
      :input-props="{ 'aria-label': label, list: id, spellcheck: false }"
      @change="settled = choice"
    />
    <datalist :id="id"><option v-for="{ text } in teachers" :key="text" :value="text" /></datalist>
    <p class="small muted" role="status">{{ hint }}</p>
  </div>
</template>

<style scoped>
.model {
  width: 100%;
}
p {
  min-height: 18px;
  margin-top: 4px;
}
</style>
