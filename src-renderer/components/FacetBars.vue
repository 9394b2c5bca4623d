<script setup lang="ts" generic="Value">
import { computed } from "vue";
import { count } from "../format.ts";

/** Counts as bars. Pressing one narrows the rows to it, and pressing it again widens them. */
const { bars } = defineProps<{ title: string; bars: [value: Value, text: string, rows: number][] }>();
const chosen = defineModel<Value | undefined>();

const MAX_BARS = 200;

const most = computed(() => bars.reduce((most, [, , rows]) => Math.max(most, rows), 1));
</script>

<template>
  <section class="panel" :aria-label="title">
    <div class="row spread">
      <h2>{{ title }}</h2>
      <slot />
    </div>
    <div class="bars">
      <button
        v-for="[value, text, rows] in bars.slice(0, MAX_BARS)"
        :key="String(value)"
        :aria-pressed="chosen === value"
        :title="text"
        :style="{ '--share': `${(100 * rows) / most}%` }"
        @click="chosen = chosen === value ? undefined : value"
      >
        <span>{{ text }}</span>
        <span>{{ count(rows) }}</span>
      </button>
      <p v-if="bars.length > MAX_BARS" class="small muted">and {{ count(bars.length - MAX_BARS) }} more</p>
    </div>
  </section>
</template>

<style scoped>
section {
  padding: 12px 14px;
}
section > .row {
  min-height: 24px;
}
.bars {
  max-height: 182px;
  margin-top: 6px;
  overflow-y: auto;
}
button {
  display: flex;
  justify-content: space-between;
  gap: 8px;
  width: 100%;
  margin-bottom: 2px;
  padding: 2px 6px;
  border: 0;
  border-radius: 4px;
  background: linear-gradient(to right, color-mix(in srgb, var(--accent) 20%, transparent) var(--share), transparent 0);
  color: inherit;
  font: inherit;
  font-size: 13px;
  font-variant-numeric: tabular-nums;
  cursor: pointer;
  outline-offset: -2px;
}
button:hover,
button[aria-pressed="true"] {
  box-shadow: inset 0 0 0 1.5px var(--accent);
}
button[aria-pressed="true"] {
  font-weight: 600;
}
span:first-child {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>
