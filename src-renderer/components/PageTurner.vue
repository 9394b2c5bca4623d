<script setup lang="ts">
import { NButton, NInputNumber } from "naive-ui";
import { computed, watch } from "vue";
import { count } from "../format.ts";

const { total, pageSize } = defineProps<{ total: number; pageSize: number }>();
const page = defineModel<number>({ required: true });

const pages = computed(() => Math.ceil(total / pageSize));
watch(pages, (last) => (page.value = Math.max(1, Math.min(page.value, last))), { immediate: true });
</script>

<template>
  <div class="row pager">
    <span class="muted" role="status">{{ count(total) }} in all</span>
    <template v-if="pages > 1">
      <NButton size="small" :disabled="page <= 1" aria-label="Previous page" @click="page--">←</NButton>
      <NInputNumber
        :value="page"
        :min="1"
        :max="pages"
        :precision="0"
        :show-button="false"
        size="small"
        style="width: 72px"
        :input-props="{ 'aria-label': 'Page' }"
        @update:value="page = $event ?? 1"
      />
      <span class="muted">of {{ count(pages) }}</span>
      <NButton size="small" :disabled="page >= pages" aria-label="Next page" @click="page++">→</NButton>
    </template>
  </div>
</template>

<style scoped>
.pager {
  justify-content: flex-end;
  margin-top: 12px;
}
</style>
