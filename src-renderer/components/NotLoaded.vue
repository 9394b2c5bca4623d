<script setup lang="ts">
import { NAlert, NSkeleton } from "naive-ui";

defineProps<{ error: string | undefined }>();
</script>

<template>
  <NAlert v-if="error" type="error">{{ error }}</NAlert>
  <NSkeleton v-else height="240px" :sharp="false" />
</template>
