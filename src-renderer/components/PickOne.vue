<script setup lang="ts" generic="Value">
/** A native select, which every screen reader and keyboard can work, in the library's look. */
defineProps<{ label: string; options: [value: Value, text: string][] }>();
const value = defineModel<Value>({ required: true });
</script>

<template>
  <select v-model="value" :aria-label="label">
    <option v-for="([own, text], index) in options" :key="index" :value="own">{{ text }}</option>
  </select>
</template>

<style scoped>
select {
  width: 100%;
  height: 32px;
  padding: 0 8px;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--surface);
  color: inherit;
  font: inherit;
  text-overflow: ellipsis;
}
</style>
