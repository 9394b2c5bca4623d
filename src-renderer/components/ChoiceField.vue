<script setup lang="ts">
import PickOne from "./PickOne.vue";

const { width = 150 } = defineProps<{ label: string; options: string[]; width?: number }>();
const index = defineModel<number>({ required: true });
</script>

<template>
  <div class="row">
    <span class="muted">{{ label }}</span>
    <PickOne v-model="index" :label="label" :options="[...options.entries()]" :style="{ width: `${width}px` }" />
  </div>
</template>
