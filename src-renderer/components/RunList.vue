<script setup lang="ts">
import type { Run } from "../api.ts";
import { count, lastPart } from "../format.ts";

defineProps<{ runs: Run[]; chosen?: number }>();
defineEmits<{ choose: [id: number] }>();
</script>

<template>
  <nav aria-label="Runs">
    <h2 class="small muted">Runs</h2>
    <p v-if="runs.length === 0" class="small muted">None yet.</p>
    <button
      v-for="run in runs"
      :key="run.id"
      :aria-current="run.id === chosen"
      :title="run.name"
      @click="$emit('choose', run.id)"
    >
      <span>{{ run.name }}</span>
      <span class="small muted"
        >{{ lastPart(run.provenance.scorer?.model ?? "imported").replace(/-Instruct|\.gguf$/g, "") }} ·
        {{ run.finishedAt ? `${count(run.rows)} rows` : "unfinished" }}</span
      >
    </button>
  </nav>
</template>

<style scoped>
h2,
p {
  padding: 4px 8px;
}
button {
  display: block;
  width: 100%;
  padding: 8px;
  border: 0;
  border-radius: 6px;
  background: none;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}
button:hover,
button[aria-current="true"] {
  background: var(--hover);
}
button[aria-current="true"] {
  color: var(--accent);
}
span {
  display: block;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
span:first-child {
  font-weight: 500;
}
</style>
