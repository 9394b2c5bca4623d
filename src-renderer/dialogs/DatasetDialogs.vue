<script setup lang="ts">
import { NFormItem, NInput } from "naive-ui";
import { ref, useId } from "vue";
import { call, type Input, type Output } from "../api.ts";
import FormDialog from "./FormDialog.vue";
import NumberField from "./NumberField.vue";
import OptionalFields from "./OptionalFields.vue";

export type Asked =
  | { kind: "label"; position: number; label: string | null }
  | { kind: "rename"; label: string }
  | { kind: "split" | "credit" };

const { dataset, asked, edit } = defineProps<{
  dataset: Output<"datasets.show">;
  asked: Asked;
  labels: string[];
  edit: (edit: Input<"datasets.edit">["edit"]) => Promise<void>;
  onCredited: () => void;
}>();

const id = useId();
const label = ref("label" in asked ? (asked.label ?? "") : "");
const shares = ref<(number | null)[]>([80, 10, 10]);
const credit = ref<Record<string, string>>({
  licence: dataset.about.licence ?? "",
  credit: dataset.about.credit ?? "",
});

function relabel(): Promise<void> {
  const to = label.value.trim();
  if (asked.kind === "label") return edit({ kind: "label", position: asked.position, label: to || null });
  return edit({ kind: "rename", from: (asked as { label: string }).label, to });
}
</script>

<template>
  <FormDialog
    v-if="asked.kind === 'label' || asked.kind === 'rename'"
    :title="asked.kind === 'label' ? `Label of row ${asked.position + 1}` : `Rename or merge ${asked.label}`"
    :action="asked.kind === 'rename' && label !== asked.label && labels.includes(label) ? 'Merge' : 'Save'"
    :ready="asked.kind === 'label' || label.trim() !== ''"
    :width="460"
    :submit="relabel"
  >
    <NFormItem
      :label="asked.kind === 'label' ? 'Label, or nothing for none' : 'A new name, or another label to merge it into'"
      :show-feedback="false"
    >
      <NInput v-model:value="label" placeholder="" :input-props="{ 'aria-label': 'New label', list: id }" />
    </NFormItem>
    <p v-if="asked.kind === 'rename'" class="small muted" style="margin-top: 8px">
      This changes the class in every row that has it, also in the question's other datasets.
    </p>
    <datalist :id="id"><option v-for="other in labels.slice(0, 1000)" :key="other" :value="other" /></datalist>
  </FormDialog>
  <FormDialog
    v-else-if="asked.kind === 'split'"
    title="Make stratified splits"
    action="Make the splits"
    :submit="() => edit({ kind: 'split', shares: shares.map((share) => share ?? 0) })"
  >
    <div class="columns">
      <NumberField
        v-for="(name, index) in ['Train', 'Validation', 'Test']"
        :key="name"
        v-model="shares[index]"
        :label="name"
        unit="%"
      />
    </div>
    <p class="muted">
      Every label is shared out alike, and copies of a text stay together. This replaces the present splits, and can be
      undone.
    </p>
  </FormDialog>
  <FormDialog
    v-else
    title="Licence and credit"
    action="Save"
    :submit="
      () => call('datasets.credit', { id: dataset.id, licence: credit.licence, credit: credit.credit }).then(onCredited)
    "
  >
    <OptionalFields v-model="credit" :labels="{ licence: 'Licence', credit: 'Credit' }" />
    <p class="muted">They go into the card of any dataset that is built from this one.</p>
  </FormDialog>
</template>
