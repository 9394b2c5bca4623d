<script setup lang="ts">
import { NFormItem, NInput } from "naive-ui";
import { computed, ref } from "vue";
import { refreshActivity } from "../activity.ts";
import { call, useQuery, type Output } from "../api.ts";
import PickOne from "../components/PickOne.vue";
import { count } from "../format.ts";
import FormDialog from "./FormDialog.vue";

const { labelling, row } = defineProps<{
  labelling: Output<"labellings.show">;
  row: Output<"labellings.rows">["rows"][number];
}>();

const NEW_CLASS = 0;

const target = { id: labelling.labellingId, row: String(row.position + 1) };
const { data: history } = useQuery("labellings.labels", () => target);
const label = ref<string | null | typeof NEW_CLASS>(row.label);
const name = ref("");
const choices = computed((): [typeof label.value, string][] => [
  [null, "No label: ask about it again"],
  ...[
    ...new Set([...labelling.classes, labelling.none, ...(row.label === null || row.label === "?" ? [] : [row.label])]),
  ].map((each): [string, string] => [each, each]),
  ["?", "? (unsure)"],
  [NEW_CLASS, "A new class…"],
]);

async function save(): Promise<void> {
  const isNew = label.value === NEW_CLASS;
  await call("labellings.set", {
    ...target,
    label: label.value === NEW_CLASS ? name.value : label.value,
    newLabels: isNew,
  });
  await refreshActivity();
}
</script>

<template>
  <FormDialog
    :title="`Label of row ${count(row.position + 1)}`"
    action="Save"
    :width="520"
    :ready="label !== NEW_CLASS || name.trim() !== ''"
    :submit="save"
  >
    <p class="text" tabindex="0">{{ row.text }}</p>
    <NFormItem label="Label"><PickOne v-model="label" label="Label of the row" :options="choices" /></NFormItem>
    <NFormItem
      v-if="label === NEW_CLASS"
      :label="
        labelling.certified && (!labelling.takesNewLabels || row.label)
          ? 'Its name. A new class ends the promise'
          : 'Its name'
      "
    >
      <NInput v-model:value="name" placeholder="" :input-props="{ 'aria-label': 'Name of the new class' }" />
    </NFormItem>
    <p v-for="({ label: given, author, at }, index) in history?.labels.slice(-5)" :key="index" class="small muted">
      {{ at.slice(0, 10) }}: {{ given ?? "taken back" }}, {{ author ? `by ${author}` : "from the file" }}
    </p>
  </FormDialog>
</template>

<style scoped>
.text {
  max-height: 200px;
  margin-bottom: 16px;
  overflow-y: auto;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
</style>
