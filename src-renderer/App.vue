<script setup lang="ts">
import { NAlert, NConfigProvider } from "naive-ui";
import { computed, nextTick, useTemplateRef, watch, type Component } from "vue";
import { dialog, listen, notice, type DialogName } from "./actions.ts";
import { connectionError, contents, jobs, preferences, watchActivity, watched } from "./activity.ts";
import { call } from "./api.ts";
import JobCard from "./components/JobCard.vue";
import BuildDialog from "./dialogs/BuildDialog.vue";
import ImportDialog from "./dialogs/ImportDialog.vue";
import ImportLabellingDialog from "./dialogs/ImportLabellingDialog.vue";
import ImportScoresDialog from "./dialogs/ImportScoresDialog.vue";
import LabelDialog from "./dialogs/LabelDialog.vue";
import ScoreDialog from "./dialogs/ScoreDialog.vue";
import StudyDialog from "./dialogs/StudyDialog.vue";
import WorkspaceDialog from "./dialogs/WorkspaceDialog.vue";
import { readAddress, route } from "./route.ts";
import CommandPalette from "./shell/CommandPalette.vue";
import SideBar from "./shell/SideBar.vue";
import { componentOverrides, componentTheme, theme } from "./theme.ts";
import CompareView from "./views/CompareView.vue";
import DatasetView from "./views/DatasetView.vue";
import HomeView from "./views/HomeView.vue";
import JobsView from "./views/JobsView.vue";
import LabellingView from "./views/LabellingView.vue";
import ModelsView from "./views/ModelsView.vue";
import QuestionView from "./views/QuestionView.vue";
import RunView from "./views/RunView.vue";
import StudyView from "./views/StudyView.vue";

const DIALOGS: Record<DialogName, Component> = {
  import: ImportDialog,
  label: LabelDialog,
  study: StudyDialog,
  build: BuildDialog,
  score: ScoreDialog,
  importScores: ImportScoresDialog,
  importLabelling: ImportLabellingDialog,
  workspace: WorkspaceDialog,
  palette: CommandPalette,
};

const PAGES = new Map<string, Component>(
  Object.entries({ compare: CompareView, models: ModelsView, jobs: JobsView, questions: QuestionView }),
);
const STORED = {
  datasets: DatasetView,
  labellings: LabellingView,
  studies: StudyView,
  runs: RunView,
  questions: QuestionView,
};

/** Home stands in for whatever is gone. */
const view = computed((): { is: Component; id?: number } => {
  const { page, id } = route.value;
  if (id === undefined) return { is: PAGES.get(page) ?? HomeView };
  const list = Object.keys(STORED).find((name): name is keyof typeof STORED => name === page);
  return list && contents.value?.[list].some((entry) => entry.id === id) ? { is: STORED[list], id } : { is: HomeView };
});
const viewKey = computed(() => `${route.value.page} ${view.value.id}`);
const openJobs = computed(() =>
  view.value.is === JobsView ? [] : jobs.value.filter(({ id, state }) => state !== "done" && watched.value.has(id)),
);

const main = useTemplateRef("main");
watch(viewKey, () => nextTick(() => main.value?.scrollTo(0, 0)));

async function start(): Promise<void> {
  listen();
  const saved = (preferences.value = await call("preferences.get", {}));
  theme.value = saved.theme;
  if (!location.hash)
    history.replaceState(
      null,
      "",
      saved.recent.find(({ workspace }) => workspace === saved.workspace)?.route || "#/home",
    );
  readAddress();
}
void start()
  .catch(() => undefined)
  .then(watchActivity);
</script>

<template>
  <NConfigProvider :theme="componentTheme" :theme-overrides="componentOverrides" preflight-style-disabled class="shell">
    <button class="skip" @click="main?.focus()">Skip to the content</button>
    <SideBar />
    <main ref="main" class="stack" tabindex="0">
      <NAlert v-if="connectionError" type="error">{{ connectionError }}</NAlert>
      <NAlert v-if="notice" :type="notice.type" closable @close="notice = undefined">{{ notice.text }}</NAlert>
      <JobCard v-for="job in openJobs" :key="job.id" :job="job" />
      <component :is="view.is" v-if="contents" :key="viewKey" v-bind="view.id === undefined ? {} : { id: view.id }" />
    </main>
    <component
      :is="DIALOGS[dialog.name]"
      v-if="dialog"
      :key="JSON.stringify(dialog)"
      :start="dialog.start"
      @close="dialog = undefined"
    />
  </NConfigProvider>
</template>

<style scoped>
.shell {
  display: grid;
  grid-template-columns: 256px minmax(0, 1fr);
  height: 100vh;
}
main {
  padding: 24px 28px;
  overflow-y: auto;
  outline-offset: -2px;
}
.skip {
  position: absolute;
  z-index: 1;
  top: -60px;
  padding: 8px 12px;
}
.skip:focus {
  top: 0;
}
</style>
