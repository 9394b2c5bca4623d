<script setup lang="ts">
import { NButton, NProgress, NTag } from "naive-ui";
import { computed, ref } from "vue";
import { refreshActivity } from "../activity.ts";
import { call, type Job } from "../api.ts";
import { lastPart } from "../format.ts";
import { palette } from "../theme.ts";

const { job } = defineProps<{ job: Job }>();

const TITLES: Record<string, string> = {
  build: "Build from",
  score: "Scores for",
  worth: "Study of",
  label: "Labels for",
};

const error = ref<string>();
const running = computed(() => job.state === "running");
const inputs = computed(() =>
  [job.params.sources ?? job.params.train ?? job.params.file].flat().map(lastPart).join(", "),
);
const percentage = computed(() =>
  job.progress?.total ? Math.round((100 * job.progress.done) / job.progress.total) : 0,
);
const detail = computed(() =>
  job.state === "interrupted" ? "Its process ended. Finished work is saved." : job.detail || "Starting",
);

async function act(request: Promise<unknown>): Promise<void> {
  error.value = await request.then(
    () => undefined,
    (failure: Error) => failure.message,
  );
  await refreshActivity();
}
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
      <NButton
        v-if="running"
        size="small"
        :disabled="job.cancelRequested"
        @click="act(call('jobs.cancel', { id: job.id }))"
      >
        {{ job.cancelRequested ? "Saving the batch in hand…" : "Cancel" }}
      </NButton>
      <div v-else class="row">
        <NButton size="small" type="primary" @click="act(call('jobs.start', { kind: job.kind, params: job.params }))">
          {{ job.state === "failed" ? "Try again" : "Resume" }}
        </NButton>
        <NButton size="small" @click="act(call('jobs.remove', { id: job.id }))">Dismiss</NButton>
      </div>
    </div>
    <NProgress
      v-if="job.state !== 'failed'"
      :percentage="percentage"
      :processing="running"
      :color="running ? palette.accent : palette.muted"
      :show-indicator="false"
    />
    <p role="status">{{ error ?? detail }}</p>
    <div v-if="running && job.notes.length > 0" class="small muted">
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
