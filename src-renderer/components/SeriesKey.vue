<script setup lang="ts">
/** Each series is its name, colour and mark. */
defineProps<{ series: string[][] }>();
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
