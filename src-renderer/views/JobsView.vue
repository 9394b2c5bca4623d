<script setup lang="ts">
import { jobs } from "../activity.ts";
import JobCard from "../components/JobCard.vue";
import ViewHead from "../components/ViewHead.vue";
</script>

<template>
  <ViewHead
    title="Jobs"
    facts="Long work, from this window or the command line. Jobs that need a model take turns, and any can be resumed after a restart."
  />
  <p v-if="jobs.length === 0" class="finding">No job has run here yet. Import a file, or start one from Home.</p>
  <JobCard v-for="job in jobs" :key="job.id" :job="job" />
</template>
