<script setup lang="ts">
defineProps<{ title: string }>();
</script>

<template>
  <details>
    <summary>{{ title }}</summary>
    <div><slot /></div>
  </details>
</template>

<style scoped>
summary {
  cursor: pointer;
}
div {
  margin-top: 12px;
}
</style>
