<script setup lang="ts">
import { NButton } from "naive-ui";
import { computed } from "vue";
import type { Output } from "../api.ts";
import { count } from "../format.ts";
import { palette } from "../theme.ts";

const { labelling } = defineProps<{ labelling: Output<"labellings.show"> }>();
defineEmits<{ pick: [decision: "given" | "accept" | "check" | "review"] }>();

const parts = computed(() => [
  { decision: "given" as const, name: "given", rows: labelling.given, colour: palette.value.accent },
  { decision: "accept" as const, name: "accepted", rows: labelling.accepted, colour: palette.value.third },
  { decision: "check" as const, name: "to check", rows: labelling.check, colour: palette.value.second },
  { decision: "review" as const, name: "to review", rows: labelling.review, colour: `${palette.value.muted}66` },
]);
</script>

<template>
  <div>
    <div class="bar" aria-hidden="true">
      <div
        v-for="{ decision, rows, colour } in parts.filter(({ rows }) => rows > 0)"
        :key="decision"
        :style="{ flex: rows, background: colour }"
        @click="$emit('pick', decision)"
      />
    </div>
    <div class="row">
      <NButton
        v-for="{ decision, name, rows, colour } in parts"
        :key="decision"
        quaternary
        size="tiny"
        @click="$emit('pick', decision)"
      >
        <span class="swatch" :style="{ background: colour }" />{{ count(rows) }} {{ name }}
      </NButton>
    </div>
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
  cursor: pointer;
}
.swatch {
  width: 10px;
  height: 10px;
  margin-right: 6px;
  border-radius: 2px;
}
</style>
