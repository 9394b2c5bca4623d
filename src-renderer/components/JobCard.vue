<script setup lang="ts">
import { NButton, NProgress, NTag } from "naive-ui";
import { computed } from "vue";
import { refreshActivity, resultOf, resumeJob, sourceName } from "../activity.ts";
import { call, type Job } from "../api.ts";
import { useAttempts } from "../attempt.ts";
import { go } from "../route.ts";
import { palette } from "../theme.ts";

const { job } = defineProps<{ job: Job }>();

const TITLES: Record<string, string> = {
  build: "Build from",
  score: "Scores for",
  worth: "Study of",
  label: "Labels for",
  import: "Import of",
  importScores: "Import of",
  pull: "Model:",
};

const { error, attempt } = useAttempts();
const running = computed(() => job.state === "running");
const result = computed(() => resultOf(job));
const inputs = computed(() => {
  const { sources, train, file, source, folder, model = "the default" } = job.params;
  return [sources ?? train ?? file ?? source ?? folder ?? model].flat().map(sourceName).join(", ");
});
const percentage = computed(() =>
  job.progress?.total ? Math.round((100 * job.progress.done) / job.progress.total) : 0,
);
const detail = computed(() =>
  job.state === "interrupted" ? "Its process ended. Finished work is saved." : job.detail || "Starting",
);

const act = (name: "jobs.cancel" | "jobs.remove") => attempt(() => call(name, { id: job.id }).then(refreshActivity));
</script>

<template>
  <section class="panel stack" :aria-label="`Job ${job.id}`">
    <div class="row spread">
      <div class="row">
        <h2>{{ TITLES[job.kind] }} {{ inputs }}</h2>
        <NTag
          size="small"
          round
          :bordered="false"
          :type="job.state === 'failed' ? 'error' : running ? 'info' : 'default'"
          >{{ job.state }}</NTag
        >
      </div>
      <NButton v-if="running" size="small" :disabled="job.cancelRequested" @click="act('jobs.cancel')">
        {{ job.cancelRequested ? "Saving the batch in hand…" : "Cancel" }}
      </NButton>
      <div v-else class="row">
        <NButton v-if="result" size="small" @click="go(...result)">Open</NButton>
        <NButton v-if="job.state !== 'done'" size="small" type="primary" @click="attempt(() => resumeJob(job.id))">
          {{ job.state === "failed" ? "Try again" : "Resume" }}
        </NButton>
        <NButton size="small" @click="act('jobs.remove')">Dismiss</NButton>
      </div>
    </div>
    <NProgress
      v-if="job.state !== 'failed' && job.state !== 'done'"
      aria-label="Progress"
      :percentage="percentage"
      :processing="running"
      :color="running ? palette.accent : palette.muted"
      :show-indicator="false"
    />
    <p v-if="job.state !== 'done' || error" role="status">{{ error ?? detail }}</p>
    <div v-if="(running || job.state === 'done') && job.notes.length > 0" class="small muted">
      <p v-for="note in job.notes" :key="note">{{ note }}</p>
    </div>
  </section>
</template>

<style scoped>
section {
  gap: 8px;
  overflow-wrap: anywhere;
}
</style>
