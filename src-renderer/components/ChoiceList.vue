<script setup lang="ts" generic="Item extends { label: string }">
import { NInput } from "naive-ui";
import { nextTick, onMounted, useId, useTemplateRef } from "vue";
import { isSingle } from "../attempt.ts";

/** A search box over a list, worked by the arrow keys and Enter. Other keys are passed on. */
const { items } = defineProps<{ items: Item[]; label: string; placeholder: string; height: number }>();
const emit = defineEmits<{ choose: [item: Item]; key: [event: KeyboardEvent] }>();
const search = defineModel<string>("search", { required: true });
const active = defineModel<number>("active", { required: true });

const id = useId();
const input = useTemplateRef("input");
const list = useTemplateRef("list");

function onKey(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (!step && event.key !== "Enter") return emit("key", event);
  event.preventDefault();
  if (step) {
    active.value = Math.min(items.length - 1, Math.max(0, active.value + step));
    void nextTick(() => list.value?.children[active.value]?.scrollIntoView({ block: "nearest" }));
  } else if (items[active.value] && !event.repeat) emit("choose", items[active.value]);
}

function restart(): void {
  list.value?.scrollTo(0, 0);
  input.value?.focus();
}
onMounted(restart);
defineExpose({ restart });
</script>

<template>
  <div class="stack choices">
    <NInput
      ref="input"
      v-model:value="search"
      :placeholder="placeholder"
      :input-props="{
        role: 'combobox',
        'aria-label': label,
        'aria-expanded': true,
        'aria-controls': id,
        'aria-activedescendant': items[active] && `${id}-${active}`,
      }"
      @keydown="onKey"
    />
    <ul
      :id="id"
      ref="list"
      role="listbox"
      :aria-label="label"
      :style="{ height: `${height}px` }"
      tabindex="-1"
      @mousedown.prevent
    >
      <li
        v-for="(item, index) in items"
        :id="`${id}-${index}`"
        :key="index"
        role="option"
        :aria-selected="index === active"
        @click="isSingle($event) && emit('choose', item)"
      >
        <slot :item="item" :index="index" />
      </li>
    </ul>
  </div>
</template>

<style scoped>
.choices {
  gap: 8px;
}
ul {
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
li :deep(span:first-of-type) {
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
