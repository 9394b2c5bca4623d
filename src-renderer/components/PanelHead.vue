<script setup lang="ts">
defineProps<{ title: string; hint: string }>();
</script>

<template>
  <div class="row spread">
    <div>
      <h2>{{ title }}</h2>
      <p class="small muted">{{ hint }}</p>
    </div>
    <slot />
  </div>
</template>
