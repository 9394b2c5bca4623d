<script setup lang="ts">
defineProps<{ series: [name: string, colour: string, mark: string][] }>();
</script>

<template>
  <div class="row small">
    <span v-for="[name, colour, mark] in series" :key="name"
      ><span :style="{ color: colour }" aria-hidden="true">{{ mark }}</span> {{ name }}</span
    >
  </div>
</template>

<style scoped>
div {
  gap: 4px 16px;
}
</style>
