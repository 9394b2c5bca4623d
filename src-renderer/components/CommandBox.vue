<script setup lang="ts">
import { NButton } from "naive-ui";
import { computed, ref } from "vue";
import { commandLine } from "../../src-shared/command-line.ts";
import { preferences } from "../activity.ts";
import { useQuery } from "../api.ts";

const { commands } = defineProps<{ commands: [words: unknown[], params?: object][] }>();

const { data: defaults } = useQuery("defaults", () => ({}));
const text = computed(() =>
  commands
    .map(([words, params]) =>
      commandLine(words, { ...params, workspace: preferences.value?.workspace }, defaults.value?.flags),
    )
    .join("\n"),
);
const copied = ref<string>();

async function copy(): Promise<void> {
  await navigator.clipboard.writeText(text.value);
  copied.value = text.value;
}
</script>

<template>
  <section class="panel stack" aria-label="Command">
    <div class="row spread">
      <h2>Repeat this on the command line</h2>
      <NButton quaternary size="tiny" @click="copy">{{ copied === text ? "Copied" : "Copy" }}</NButton>
    </div>
    <pre>{{ text }}</pre>
  </section>
</template>

<style scoped>
section {
  gap: 8px;
}
</style>
