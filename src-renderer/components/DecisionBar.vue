<script setup lang="ts">
import { computed } from "vue";
import type { Output } from "../api.ts";
import { count } from "../format.ts";
import { palette } from "../theme.ts";
import SeriesKey from "./SeriesKey.vue";

const { labelling } = defineProps<{ labelling: Output<"labellings.show"> }>();

const parts = computed(() => [
  { name: "given", rows: labelling.given, colour: palette.value.accent },
  { name: "accepted", rows: labelling.accepted, colour: palette.value.third },
  { name: "to check", rows: labelling.check, colour: palette.value.second },
  { name: "to review", rows: labelling.review, colour: `${palette.value.muted}66` },
]);
</script>

<template>
  <div>
    <div class="bar" aria-hidden="true">
      <div
        v-for="{ name, rows, colour } in parts.filter(({ rows }) => rows > 0)"
        :key="name"
        :style="{ flex: rows, background: colour }"
      />
    </div>
    <SeriesKey role="status" :series="parts.map(({ name, rows, colour }) => [`${count(rows)} ${name}`, colour, '■'])" />
  </div>
</template>

<style scoped>
.bar {
  display: flex;
  gap: 2px;
  height: 12px;
  margin-bottom: 8px;
  overflow: hidden;
  border-radius: 6px;
}
.bar div {
  min-width: 3px;
}
</style>
