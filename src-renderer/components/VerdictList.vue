<script setup lang="ts">
import { NAlert } from "naive-ui";
import { computed } from "vue";
import type { Group } from "../api.ts";
import { TYPE_NAMES } from "../format.ts";
import TermHint from "./TermHint.vue";

const { groups } = defineProps<{ groups: Group[] }>();

const HEADINGS: Record<Group["verdicts"][number]["kind"], string> = {
  chance: "Not shown to beat chance",
  "label-collapse": "Collapses onto one label",
  "letter-collapse": "Collapses onto one letter",
  worse: "Calibration made the log loss worse",
  unfitted: "Too few validation rows to calibrate",
  bound: "The fit is at the edge of its range",
};

const byKind = computed(() => {
  const found = groups.flatMap(({ source, type, verdicts }) =>
    verdicts.map((verdict) => ({ ...verdict, name: `${source} ${TYPE_NAMES[type]}` })),
  );
  return Object.entries(HEADINGS)
    .map(([kind, heading]) => ({ heading, verdicts: found.filter((verdict) => verdict.kind === kind) }))
    .filter(({ verdicts }) => verdicts.length > 0);
});
</script>

<template>
  <NAlert v-if="byKind.length > 0" type="warning" title="Before you trust these labels">
    <p v-for="{ heading, verdicts } in byKind" :key="heading" class="row">
      <strong>{{ heading }}:</strong>
      <TermHint v-for="{ name, message } in verdicts" :key="name" :term="name" :meaning="message" />
    </p>
  </NAlert>
</template>

<style scoped>
p {
  gap: 0 14px;
}
strong {
  font-weight: 500;
}
</style>
