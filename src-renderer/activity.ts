import { computed, ref, shallowRef } from "vue";
import { call, type Job, type Output } from "./api.ts";
import { go } from "./route.ts";

const POLL_MILLISECONDS = 700;

/** What the workspace holds. It is polled, since another process may change it at any time. */
export const contents = shallowRef<Output<"contents">>();
export const runs = computed(() => contents.value?.runs ?? []);
export const jobs = computed(() => contents.value?.jobs ?? []);
export const connectionError = shallowRef<string>();
export const preferences = shallowRef<Output<"preferences.get">>();

/** The jobs that this window has seen running. Each that it started leads to its result, if the user has waited. */
export const watched = ref(new Set<number>());
const startedFrom = new Map<number, string>();

export function resultOf({ datasetId, labellingId, studyId, runId }: Job): [page: string, id: number] | undefined {
  const made = Object.entries({ datasets: datasetId, labellings: labellingId, studies: studyId, runs: runId });
  return made.find((entry): entry is [string, number] => entry[1] !== undefined);
}

export async function refreshActivity(): Promise<void> {
  try {
    const waitedFor = new Map(startedFrom);
    const now = await call("contents", {});
    if (JSON.stringify(now) !== JSON.stringify(contents.value)) contents.value = now;
    connectionError.value = undefined;
    for (const job of now.jobs) {
      if (job.state === "running") watched.value.add(job.id);
      if (job.state !== "done" || !waitedFor.has(job.id) || !startedFrom.delete(job.id)) continue;
      const result = resultOf(job);
      if (result && waitedFor.get(job.id) === location.hash) go(...result);
    }
  } catch (error) {
    connectionError.value = (error as Error).message;
  }
}

export async function startJob(kind: string, params: unknown): Promise<void> {
  const { id } = await call("jobs.start", { kind, params });
  watched.value.add(id);
  startedFrom.set(id, location.hash);
  await refreshActivity();
}

export async function watchActivity(): Promise<void> {
  await refreshActivity();
  setTimeout(watchActivity, POLL_MILLISECONDS);
}
