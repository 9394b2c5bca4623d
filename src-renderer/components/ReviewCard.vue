<script setup lang="ts">
import { NInput, NTag } from "naive-ui";
import { computed, nextTick, onMounted, ref, useTemplateRef, watch } from "vue";
import { percent } from "../format.ts";
import type { Turn } from "../review.ts";

const { row, classes, takesNewLabels } = defineProps<{
  row: NonNullable<Turn["row"]>;
  classes: string[];
  takesNewLabels: boolean;
}>();
const emit = defineEmits<{ answer: [label: string]; undo: [] }>();

const PURPOSES = {
  train: ["Training", "Picked because its label teaches most."],
  check: ["Blind check", "Drawn at random, with no suggestion, so that it can vouch for the others."],
  review: ["Review", "No promise covers this row."],
};

const search = ref("");
const active = ref(-1);
const input = useTemplateRef("input");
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
  const found = [...new Set([...suggested.keys(), ...classes])]
    .filter((label) => wanted.split(" ").every((word) => plain(label).includes(word)))
    .sort((first, second) => closeness(second) - closeness(first))
    .map((label) => ({ label, probability: suggested.get(label), isNew: false }));
  const isNew = takesNewLabels && wanted !== "" && !found.some(({ label }) => plain(label) === wanted);
  return isNew ? [...found, { label: search.value.trim(), probability: undefined, isNew }] : found;
});

function reset(): void {
  // Nothing is preselected on a check row, and a slip of the hand makes no new label.
  const hasDefault = search.value === "" ? row.suggestions.length > 0 : choices.value.at(0)?.isNew === false;
  active.value = hasDefault ? 0 : -1;
  list.value?.scrollTo(0, 0);
}

function move(step: number): void {
  active.value = Math.min(choices.value.length - 1, Math.max(0, active.value + step));
  void nextTick(() => list.value?.children[active.value]?.scrollIntoView({ block: "nearest" }));
}

function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, repeat, isComposing } = event;
  const answer = (label: string | undefined) => label !== undefined && !repeat && emit("answer", label);
  if (isComposing) return;
  if (key === "ArrowDown" || key === "ArrowUp") move(key === "ArrowDown" ? 1 : -1);
  else if (key === "Enter") answer(choices.value[active.value]?.label);
  else if (key === "z" && (ctrlKey || metaKey) && search.value === "") emit("undo");
  else if (key === "?" && search.value === "") answer("?");
  else if (hasShortcuts.value && !ctrlKey && !metaKey && row.suggestions[Number(key) - 1])
    answer(row.suggestions[Number(key) - 1][0]);
  else return;
  event.preventDefault();
}

watch(search, reset);
watch(
  () => row,
  () => {
    search.value = "";
    reset();
    input.value?.focus();
  },
);
onMounted(() => {
  reset();
  input.value?.focus();
});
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
      <blockquote aria-live="polite" tabindex="0">{{ row.words }}</blockquote>
    </div>
    <div class="stack choices">
      <NInput
        ref="input"
        v-model:value="search"
        placeholder="Type to search the labels"
        :input-props="{
          role: 'combobox',
          'aria-label': 'Label',
          'aria-expanded': true,
          'aria-controls': 'choices',
          'aria-activedescendant': active < 0 ? undefined : `choice-${active}`,
        }"
        @keydown="onKey"
      />
      <ul id="choices" ref="list" role="listbox" aria-label="Labels" tabindex="-1">
        <li
          v-for="({ label, probability, isNew }, index) in choices"
          :id="`choice-${index}`"
          :key="label"
          role="option"
          :aria-selected="index === active"
          @click="emit('answer', label)"
        >
          <kbd v-if="hasShortcuts && probability !== undefined">{{ index + 1 }}</kbd>
          <span>{{ isNew ? `New label: ${label}` : label }}</span>
          <span v-if="probability !== undefined" class="muted">{{ percent(probability) }}</span>
        </li>
      </ul>
    </div>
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
.choices {
  gap: 8px;
}
ul {
  height: 238px;
  margin: 0;
  padding: 0;
  overflow-y: auto;
  list-style: none;
}
li {
  display: flex;
  align-items: center;
  gap: 10px;
  padding: 6px 10px;
  border-radius: 6px;
  cursor: pointer;
}
li kbd {
  width: 22px;
  padding: 0;
  text-align: center;
}
li span:first-of-type {
  flex: 1;
  overflow-wrap: anywhere;
}
li:hover,
li[aria-selected="true"] {
  background: var(--hover);
}
li[aria-selected="true"] {
  color: var(--accent);
}
</style>
