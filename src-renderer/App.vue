<script setup lang="ts">
import { NAlert, NButton, NConfigProvider } from "naive-ui";
import { computed, ref, shallowRef, watch, type Component } from "vue";
import { connectionError, jobs, labellings, runs, studies, watchActivity } from "./activity.ts";
import BuildDialog from "./components/BuildDialog.vue";
import JobCard from "./components/JobCard.vue";
import LabelDialog from "./components/LabelDialog.vue";
import SideList from "./components/SideList.vue";
import StudyDialog from "./components/StudyDialog.vue";
import { count, lastPart } from "./format.ts";
import { componentOverrides, componentTheme } from "./theme.ts";
import LabellingView from "./views/LabellingView.vue";
import RunView from "./views/RunView.vue";
import StudyView from "./views/StudyView.vue";

const dialog = shallowRef<Component>();
const chosen = ref<{ title: string; id?: number }>();
const openJobs = computed(() => jobs.value.filter(({ state }) => state !== "done"));
/** Jobs that this window started or saw running. */
const watched = new Set<number>();

const lists = computed(() => [
  {
    title: "Labellings",
    entries: labellings.value.map(({ id, name, rows, accepted, check }) => ({
      id,
      name,
      detail: `${count(rows)} rows · ${accepted > 0 || check === 0 ? `${count(accepted)} accepted` : `${count(check)} to check`}`,
    })),
  },
  {
    title: "Studies",
    entries: studies.value.map(({ id, name, models, testRows }) => ({
      id,
      name,
      detail: `${models > 0 ? `${models} model${models > 1 ? "s" : ""}` : "curve only"} · ${count(testRows)} rows`,
    })),
  },
  {
    title: "Runs",
    entries: (runs.value ?? []).map(({ id, name, provenance, finishedAt, rows }) => ({
      id,
      name,
      detail: `${lastPart(provenance.scorer?.model ?? "imported").replace(/-Instruct|\.gguf$/g, "")} · ${finishedAt ? `${count(rows)} rows` : "unfinished"}`,
    })),
  },
]);

/** What was chosen or, where that is gone, the newest thing there is. */
const open = computed(() => {
  const filled = lists.value.filter(({ entries }) => entries.length > 0);
  const list = filled.find(({ title }) => title === chosen.value?.title) ?? filled.at(0);
  return (
    list && { title: list.title, id: (list.entries.find(({ id }) => id === chosen.value?.id) ?? list.entries[0]).id }
  );
});
const run = computed(() => runs.value?.find(({ id }) => open.value?.title === "Runs" && id === open.value.id));

// A job that the user has been watching leads to its result.
watch(jobs, (now) => {
  for (const { id, state, runId, studyId, labellingId } of now) {
    if (state !== "done") watched.add(id);
    else if (watched.delete(id))
      chosen.value = {
        title: labellingId ? "Labellings" : studyId ? "Studies" : "Runs",
        id: labellingId ?? studyId ?? runId,
      };
  }
});

function follow(jobId: number): void {
  watched.add(jobId);
  if (dialog.value === BuildDialog) chosen.value = { title: "Runs" };
}

void watchActivity();
</script>

<template>
  <NConfigProvider :theme="componentTheme" :theme-overrides="componentOverrides" preflight-style-disabled class="shell">
    <aside class="stack">
      <div class="row brand"><img src="../resources/icon.svg" alt="" width="24" height="24" />Credence</div>
      <NButton type="primary" @click="dialog = LabelDialog">Label a file</NButton>
      <div class="columns">
        <NButton @click="dialog = StudyDialog">New study</NButton>
        <NButton @click="dialog = BuildDialog">New build</NButton>
      </div>
      <SideList
        v-for="{ title, entries } in lists"
        :key="title"
        :title="title"
        :entries="entries"
        :chosen="open?.title === title ? open.id : undefined"
        @choose="chosen = { title, id: $event }"
      />
    </aside>
    <main class="stack">
      <NAlert v-if="connectionError" type="error">{{ connectionError }}</NAlert>
      <JobCard v-for="job in openJobs" :key="job.id" :job="job" />
      <RunView v-if="run" :key="run.id" :run="run" />
      <StudyView v-else-if="open?.title === 'Studies'" :id="open.id" :key="`study ${open.id}`" />
      <LabellingView v-else-if="open" :id="open.id" :key="`labelling ${open.id}`" />
      <section v-else-if="runs && openJobs.length === 0" class="stack welcome">
        <h1>Which answers can you trust?</h1>
        <p class="muted">
          Give Credence a table of texts. It fills in the labels, accepts those that it can vouch for, and shows you the
          rest. With a local model, it also finds how far that model's confidence holds.
        </p>
        <div class="row">
          <NButton type="primary" size="large" @click="dialog = LabelDialog">Label your first file</NButton>
          <NButton size="large" @click="dialog = BuildDialog">Build a calibrated dataset</NButton>
        </div>
      </section>
    </main>
    <component :is="dialog" v-if="dialog" @close="dialog = undefined" @started="follow" />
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
