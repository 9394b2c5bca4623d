<script setup lang="ts">
import { NButton } from "naive-ui";
import { computed } from "vue";
import { COMMANDS, type CommandName } from "../../src-shared/commands.ts";
import { runCommand } from "../actions.ts";
import { lists } from "../shell/lists.ts";

const JOBS: [CommandName, string][] = [
  ["label", "Fill in a table's labels, with a promise about those that are accepted."],
  ["study", "Find how many labels a model is worth on your task."],
  ["build", "Fit a model's confidence to your labels, and write a calibrated dataset."],
  ["score", "Take the order of the options out of its answers, and see which to decline."],
  ["question", "Word a question, and try it on one text."],
  ["importScores", "Analyse scores that another program made."],
];

const isEmpty = computed(() => lists.value.every(({ entries }) => entries.length === 0));
</script>

<template>
  <div class="stack home">
    <h1>Which answers can you trust?</h1>
    <p class="muted">
      {{
        isEmpty
          ? "Look around a workspace that is already filled, with nothing to download. Or drop a table of your own on this window."
          : "Pick up where you were from the left, drop a table on this window, or start something new."
      }}
    </p>
    <div class="row">
      <NButton v-if="isEmpty" type="primary" size="large" @click="runCommand('demo')">Open the demo workspace</NButton>
      <NButton :type="isEmpty ? 'default' : 'primary'" size="large" @click="runCommand('import')"
        >Import your file</NButton
      >
    </div>
    <div class="cards">
      <button v-for="[name, purpose] in JOBS" :key="name" class="panel" @click="runCommand(name)">
        <strong>{{ COMMANDS[name].label }}</strong>
        <span class="muted">{{ purpose }}</span>
      </button>
    </div>
  </div>
</template>

<style scoped>
.home {
  align-items: center;
  max-width: 820px;
  margin: 10vh auto 0;
  text-align: center;
}
h1 {
  font-size: 28px;
}
p {
  max-width: 520px;
}
.cards {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 12px;
  margin-top: 32px;
}
button.panel {
  display: flex;
  flex-direction: column;
  gap: 4px;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}
button.panel:hover {
  border-color: var(--accent);
}
strong {
  font-weight: 600;
}
</style>
