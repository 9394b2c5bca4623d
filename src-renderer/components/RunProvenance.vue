<script setup lang="ts">
import { computed } from "vue";
import { commandLine } from "../../src-shared/command-line.ts";
import { jobs } from "../activity.ts";
import { useQuery, type Run } from "../api.ts";
import { count } from "../format.ts";
import FoldedPart from "./FoldedPart.vue";

const { run, backends } = defineProps<{ run: Run; backends: string[] }>();

const { data: defaults } = useQuery("defaults", () => ({}));

const command = computed(() => {
  const { sources, file, ...flags } = run.provenance.settings;
  if (sources) return commandLine(["build", ...(sources as string[])], flags, defaults.value?.flags);
  if (file) return commandLine(["score", file], { ...flags, out: flags.out ?? "scores/" }, defaults.value?.flags);
  return flags.train ? commandLine(["worth"], flags, defaults.value?.flags) : undefined;
});

const facts = computed(() => {
  const { scorer, origins, prompt, usage, design } = run.provenance;
  const all = {
    Made: `${run.createdAt.replace("T", " ").replace("Z", " UTC")}${backends.length > 0 ? `, on ${backends.join(" and ")}` : ""}`,
    Scorer: scorer && `${scorer.model} ${scorer.quant}`,
    "SHA-256": scorer?.sha256,
    "Read by": prompt && `${prompt.readout ?? "letters"}, in up to ${count(prompt.contextLimit)} tokens`,
    Orders: design && String(design.orders.length),
    Work:
      usage &&
      `${count(usage.prompts)} prompts and ${count(usage.evaluatedTokens)} tokens in ${usage.seconds.toFixed(0)} s`,
    From: origins.slice(0, 6).join("\n"),
    Notes: jobs.value.find(({ runId }) => runId === run.id)?.notes.join("\n"),
    Command: command.value,
  };
  return Object.entries(all).filter(([, value]) => value);
});
</script>

<template>
  <FoldedPart class="panel" title="What made this run, and its exact prompt">
    <dl>
      <template v-for="[name, value] in facts" :key="name">
        <dt class="muted">{{ name }}</dt>
        <dd>{{ value }}</dd>
      </template>
    </dl>
    <pre v-if="run.provenance.prompt">{{ run.provenance.prompt.template }}</pre>
  </FoldedPart>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: max-content 1fr;
  gap: 4px 20px;
  margin: 0 0 12px;
}
dd {
  margin: 0;
  white-space: pre-line;
  overflow-wrap: anywhere;
}
</style>
