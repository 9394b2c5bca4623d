<script setup lang="ts">
import { NAlert, NButton, NDataTable, NFormItem, type DataTableColumns } from "naive-ui";
import { computed, ref, shallowRef } from "vue";
import { jobs, startJob } from "../activity.ts";
import { call, useQuery, type Output } from "../api.ts";
import { explained, link, stacked } from "../components/cells.ts";
import NotLoaded from "../components/NotLoaded.vue";
import PickOne from "../components/PickOne.vue";
import ViewHead from "../components/ViewHead.vue";
import FormDialog from "../dialogs/FormDialog.vue";
import ModelInput, { type ModelChoice } from "../dialogs/ModelInput.vue";
import PathInput from "../dialogs/PathInput.vue";
import { byteSize, lastPart } from "../format.ts";

type Model = Output<"models.shelf">["models"][number];

const QUANTS: [string | undefined, string][] = [
  [undefined, "4 bits: the smallest and fastest"],
  ["Q8_0", "8 bits"],
  ["F16", "16 bits"],
];
const FITS: Record<Model["fit"], string> = {
  "fits the GPU": "✓ Fits the GPU",
  fits: "✓ Fits",
  tight: "△ Only just",
  "too large": "✕ Too large",
};

const removed = ref(0);
const { data: shelf, error } = useQuery(
  "models.shelf",
  () => ({}),
  () => [removed.value, jobs.value.map(({ state }) => state)],
);
const adding = ref<"hub" | "disk">();
const removing = shallowRef<Model>();
const [choice, path, quant] = [ref<ModelChoice>({}), ref(""), ref<string>()];

const columns: DataTableColumns<Model> = [
  { key: "name", title: "Model", render: ({ name }) => stacked(lastPart(name), name) },
  { key: "kind", title: "Kind", render: ({ isEncoder }) => (isEncoder ? "Encoder" : "Teacher") },
  { key: "quant", title: "Quantisation" },
  { key: "bytes", title: "Size", align: "right", render: ({ bytes }) => byteSize(bytes) },
  {
    key: "fit",
    title: explained("On this machine", "Its weights, with working memory and a 1 GB attention cache."),
    render: ({ fit }) => FITS[fit],
  },
  { key: "remove", title: "Action", align: "right", render: (model) => link("Remove", () => (removing.value = model)) },
];

const facts = computed(() =>
  shelf.value ? `${shelf.value.backend} · ${byteSize(shelf.value.memoryBytes)} of memory` : "",
);

async function remove({ name, quant }: Model): Promise<void> {
  await call("models.remove", { model: name, quant });
  removed.value++;
}
</script>

<template>
  <ViewHead title="Models" :facts="facts">
    <NButton size="small" @click="adding = 'disk'">Add from disk</NButton>
    <NButton size="small" type="primary" @click="adding = 'hub'">Download a model</NButton>
  </ViewHead>
  <NotLoaded v-if="!shelf" :error="error" />
  <NAlert v-else-if="shelf.models.length === 0" type="info"
    >No model is here yet. Download one: {{ shelf.defaultTeacher }} suits this machine.</NAlert
  >
  <section v-else class="panel">
    <NDataTable :columns="columns" :data="shelf.models" :row-key="({ path }) => path" :bordered="false" size="small" />
  </section>
  <FormDialog
    v-if="adding"
    :title="adding === 'hub' ? 'Download a model' : 'Add from disk'"
    :action="adding === 'hub' ? 'Download' : 'Add'"
    :ready="adding === 'hub' || path.trim() !== ''"
    :submit="() => startJob('pull', { model: adding === 'hub' ? choice.model : path.trim(), quant })"
    @close="adding = undefined"
  >
    <NFormItem v-if="adding === 'hub'" label="Hugging Face repository"
      ><ModelInput v-model="choice" label="Repository"
    /></NFormItem>
    <NFormItem v-else label="A .gguf file, which stays where it is, or a folder of safetensors to convert">
      <PathInput v-model="path" label="Model on disk" :kinds="['file', 'folder']" />
    </NFormItem>
    <NFormItem label="Quantisation"><PickOne v-model="quant" label="Quantisation" :options="QUANTS" /></NFormItem>
  </FormDialog>
  <FormDialog
    v-if="removing"
    :title="`Remove ${lastPart(removing.name)}?`"
    action="Remove it"
    is-destructive
    :submit="() => remove(removing as Model)"
    @close="removing = undefined"
  >
    <p>
      {{
        removing.isOwnFile
          ? "It leaves this list, and your file stays."
          : `This deletes ${byteSize(removing.bytes)} from the disk.`
      }}
      The scores that it made stay.
    </p>
  </FormDialog>
</template>
