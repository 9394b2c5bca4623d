<script setup lang="ts">
import { NAlert, NButton, NConfigProvider } from "naive-ui";
import { computed, ref, watch } from "vue";
import { connectionError, jobs, runs, watchActivity } from "./activity.ts";
import BuildDialog from "./components/BuildDialog.vue";
import JobCard from "./components/JobCard.vue";
import RunList from "./components/RunList.vue";
import { componentOverrides, componentTheme } from "./theme.ts";
import RunView from "./views/RunView.vue";

const building = ref(false);
const chosenId = ref<number>();
const run = computed(() => runs.value?.find(({ id }) => id === chosenId.value) ?? runs.value?.[0]);
const openJobs = computed(() => jobs.value.filter(({ state }) => state !== "done"));

// A job that the user has been watching leads to its result.
watch(jobs, (now, before) => {
  const finished = now.find(
    ({ id, state }) => state === "done" && before.some((old) => old.id === id && old.state !== "done"),
  );
  if (finished) chosenId.value = finished.runId;
});

void watchActivity();
</script>

<template>
  <NConfigProvider :theme="componentTheme" :theme-overrides="componentOverrides" preflight-style-disabled class="shell">
    <aside class="stack">
      <div class="row brand"><img src="../resources/icon.svg" alt="" width="24" height="24" />Credence</div>
      <NButton type="primary" @click="building = true">New build</NButton>
      <RunList :runs="runs ?? []" :chosen="run?.id" @choose="chosenId = $event" />
    </aside>
    <main class="stack">
      <NAlert v-if="connectionError" type="error">{{ connectionError }}</NAlert>
      <JobCard v-for="job in openJobs" :key="job.id" :job="job" />
      <RunView v-if="run" :key="run.id" :run="run" />
      <section v-else-if="runs && openJobs.length === 0" class="stack welcome">
        <h1>How far can you trust your model's confidence?</h1>
        <p class="muted">
          Give Credence labelled texts and a local model. It asks the model about each text, fits its probabilities to
          the labels, and shows how well they hold on texts that the fit has not seen.
        </p>
        <NButton type="primary" size="large" @click="building = true">Build a calibrated dataset</NButton>
      </section>
    </main>
    <BuildDialog v-if="building" @close="building = false" @started="chosenId = undefined" />
  </NConfigProvider>
</template>

<style scoped>
.shell {
  display: grid;
  grid-template-columns: 248px minmax(0, 1fr);
  height: 100vh;
}
aside {
  padding: 16px 12px;
  overflow-y: auto;
  border-right: 1px solid var(--line);
  background: var(--surface);
}
.brand {
  padding: 0 4px;
  font-size: 17px;
  font-weight: 600;
}
main {
  padding: 24px 28px;
  overflow-y: auto;
}
.welcome {
  align-items: center;
  max-width: 540px;
  margin: 22vh auto 0;
  text-align: center;
}
</style>
