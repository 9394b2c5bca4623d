<script setup lang="ts">
import { NTag } from "naive-ui";
import { computed, ref, useTemplateRef, watch } from "vue";
import { percent } from "../format.ts";
import type { Turn } from "../review.ts";
import ChoiceList from "./ChoiceList.vue";

const { row, classes, none } = defineProps<{
  row: NonNullable<Turn["row"]>;
  classes: string[];
  /** Offered last, where no class says it. */
  none: string;
  /** Adding a class ends the promise. */
  isNewClassCostly: boolean;
}>();
const emit = defineEmits<{ answer: [label: string, isNew?: boolean]; undo: [] }>();

const PURPOSES = {
  train: ["Training", "Picked because its label teaches most."],
  check: ["Blind check", "Sampled at random, with no suggestion, so that it can vouch for the others."],
  review: ["Review", "No promise covers this row."],
};

const search = ref("");
const active = ref(-1);
const list = useTemplateRef("list");
const plain = (text: string) =>
  text
    .toLowerCase()
    .replace(/[\s_]+/g, " ")
    .trim();
/** Digits pick suggestions, unless a label may have to be typed with one. */
const hasShortcuts = computed(() => search.value === "" && !classes.some((label) => /^\d/.test(label)));

const choices = computed(() => {
  const wanted = plain(search.value);
  const suggested = new Map(row.suggestions);
  const closeness = (label: string) => Number(plain(label) === wanted) + Number(plain(label).startsWith(wanted));
  const found = [...new Set([...suggested.keys(), ...classes, none])]
    .filter((label) => wanted.split(" ").every((word) => plain(label).includes(word)))
    .sort((first, second) => closeness(second) - closeness(first))
    .map((label) => ({ label, probability: suggested.get(label), isNew: false }));
  const isNew = wanted !== "" && !found.some(({ label }) => plain(label) === wanted);
  return isNew ? [...found, { label: search.value.trim(), probability: undefined, isNew }] : found;
});

function reset(): void {
  // Nothing is preselected on a check row, and a slip of the hand makes no new label.
  const hasDefault = search.value === "" ? row.suggestions.length > 0 : choices.value.at(0)?.isNew === false;
  active.value = hasDefault ? 0 : -1;
  list.value?.restart();
}

function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, repeat } = event;
  const suggestion = hasShortcuts.value && !ctrlKey && !metaKey ? row.suggestions[Number(key) - 1]?.[0] : undefined;
  const label = key === "?" ? key : suggestion;
  if (search.value !== "" || (label === undefined && !(key === "z" && (ctrlKey || metaKey)))) return;
  event.preventDefault();
  if (label === undefined) emit("undo");
  else if (!repeat) emit("answer", label);
}

watch(search, reset, { immediate: true });
watch(
  () => row,
  (now, before) => {
    if (now.position !== before.position) search.value = "";
    reset();
  },
);
</script>

<template>
  <div class="side-by-side">
    <div class="stack">
      <div class="row small muted">
        <NTag size="small" round :bordered="false" :type="row.purpose === 'check' ? 'warning' : 'info'">{{
          PURPOSES[row.purpose][0]
        }}</NTag>
        {{ PURPOSES[row.purpose][1] }}
      </div>
      <blockquote aria-live="polite" tabindex="0">{{ row.text }}</blockquote>
    </div>
    <ChoiceList
      ref="list"
      v-slot="{ item: { label, probability, isNew }, index }"
      v-model:search="search"
      v-model:active="active"
      :items="choices"
      label="Label"
      placeholder="Type to search the classes, or to add one"
      :height="238"
      @choose="emit('answer', $event.label, $event.isNew)"
      @key="onKey"
    >
      <kbd v-if="hasShortcuts && probability !== undefined">{{ index + 1 }}</kbd>
      <span>{{ isNew ? `New class: ${label}${isNewClassCostly ? " (this ends the promise)" : ""}` : label }}</span>
      <span v-if="probability !== undefined" class="muted">{{ percent(probability) }}</span>
    </ChoiceList>
  </div>
</template>

<style scoped>
blockquote {
  max-height: 240px;
  margin: 0;
  overflow-y: auto;
  font-size: 20px;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
kbd {
  width: 22px;
  padding: 0;
  text-align: center;
}
</style>
