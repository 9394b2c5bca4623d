<script setup lang="ts">
defineProps<{ title: string; entries: { id: number; name: string; detail: string }[]; chosen?: number }>();
defineEmits<{ choose: [id: number] }>();
</script>

<template>
  <nav v-if="entries.length > 0" :aria-label="title">
    <h2 class="small muted">{{ title }}</h2>
    <button
      v-for="{ id, name, detail } in entries"
      :key="id"
      :aria-current="id === chosen"
      :title="name"
      @click="$emit('choose', id)"
    >
      <span>{{ name }}</span>
      <span class="small muted">{{ detail }}</span>
    </button>
  </nav>
</template>

<style scoped>
h2 {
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
