<script setup lang="ts">
import { NAlert, NButton, NCheckbox, NFormItem } from "naive-ui";
import { computed, ref, watch } from "vue";
import { openDialog, type Start } from "../actions.ts";
import { startJob } from "../activity.ts";
import { useQuery, type Input } from "../api.ts";
import FoldedPart from "../components/FoldedPart.vue";
import PickOne from "../components/PickOne.vue";
import { filledIn } from "../format.ts";
import FormDialog from "./FormDialog.vue";
import OptionalFields from "./OptionalFields.vue";
import PathInput from "./PathInput.vue";

const { start } = defineProps<{ start: Start }>();

const source = ref(start.file ?? "");
const optional = ref<Record<string, string>>({});
/** What the user has overruled. A null label is none. */
const chosen = ref<{ text?: string[]; label?: string | null }>({});
watch(source, () => (chosen.value = {}));

const params = computed((): Input<"datasets.preview"> => {
  const { text, label } = chosen.value;
  return {
    ...filledIn(optional.value),
    source: source.value.trim(),
    text: text?.join() || undefined,
    label: label ?? undefined,
    noLabels: label === null || undefined,
  };
});
const {
  data: preview,
  error,
  pending,
} = useQuery("datasets.preview", () => (params.value.source ? params.value : undefined));

const text = computed(() => preview.value?.text ?? chosen.value.text ?? []);
const label = computed({
  get: () => chosen.value.label ?? preview.value?.label ?? null,
  set: (label) => (chosen.value = { ...chosen.value, label }),
});

function toggle(column: string, isText: boolean): void {
  chosen.value = {
    ...chosen.value,
    text: preview.value?.columns.filter((other) => (other === column ? isText : text.value.includes(other))),
  };
}
</script>

<template>
  <FormDialog
    title="Import a file"
    action="Import"
    :width="860"
    :ready="Boolean(preview && !preview.problem && !pending)"
    :submit="() => startJob('import', params)"
  >
    <NFormItem label="A table, or a folder of splits">
      <PathInput
        v-model="source"
        label="File to import"
        :kinds="['file', 'folder']"
        placeholder="CSV, TSV, JSON, JSONL, Parquet or XLSX. You can also drop it on the window"
      />
    </NFormItem>
    <div class="stack">
      <NAlert v-if="source && error" type="warning">{{ error }}</NAlert>
      <template v-else-if="source && preview">
        <NAlert v-if="preview.problem" type="warning"
          >Tick the columns that hold the text, and choose the one with the labels.
          {{ preview.problem.replace(/ (Choose one|Name it) with --.*/, "") }}</NAlert
        >
        <NAlert v-if="preview.isOutput" type="info">
          Credence wrote this table. Importing it makes a new dataset, and its labelling does not get the labels.
          <NButton text type="primary" @click="openDialog('label', { file: params.source })"
            >Give them to the labelling</NButton
          >
        </NAlert>
        <div class="preview" tabindex="0" role="region" aria-label="Preview">
          <table>
            <thead>
              <tr>
                <th v-for="column in preview.columns" :key="column" scope="col">
                  <NCheckbox :checked="text.includes(column)" @update:checked="toggle(column, $event)">{{
                    column
                  }}</NCheckbox>
                </th>
              </tr>
            </thead>
            <tbody>
              <tr v-for="(cells, row) in preview.rows" :key="row">
                <td
                  v-for="(cell, column) in cells"
                  :key="column"
                  :class="{ muted: ![...text, label].includes(preview.columns[column]) }"
                >
                  {{ cell }}
                </td>
              </tr>
            </tbody>
          </table>
        </div>
        <div class="row">
          <span>The ticked columns are the text, and the labels are in</span>
          <PickOne
            v-model="label"
            label="Label column"
            :options="[[null, 'no column'], ...preview.columns.map((column): [string, string] => [column, column])]"
            style="width: 200px"
          />
        </div>
        <p v-if="preview.files.length > 1" class="small muted">
          {{ preview.files.map(({ name, split }) => `${name} is the ${split} split`).join("; ") }}.
        </p>
      </template>
      <FoldedPart title="Sheet and encoding">
        <OptionalFields v-model="optional" :labels="{ sheet: 'Sheet', encoding: 'Encoding' }" />
      </FoldedPart>
    </div>
  </FormDialog>
</template>

<style scoped>
.preview {
  overflow-x: auto;
  border: 1px solid var(--line);
  border-radius: 6px;
}
table {
  width: 100%;
  border-collapse: collapse;
}
th,
td {
  max-width: 420px;
  padding: 6px 12px;
  overflow: hidden;
  text-align: left;
  text-overflow: ellipsis;
  white-space: nowrap;
}
td {
  border-top: 1px solid var(--line);
}
</style>
