import { computed, ref, shallowRef } from "vue";
import { readDatasetAddress } from "../src-shared/dataset-address.ts";
import { call, type Job, type Output } from "./api.ts";
import { lastPart } from "./format.ts";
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

/** What taking a file into a labelling had to say, until its page has shown it. */
export const arrival = shallowRef<{ id: number; notes: string[] }>();

export function resultOf({ datasetId, labellingId, studyId, runId }: Job): [page: string, id: number] | undefined {
  const made = Object.entries({ labellings: labellingId, datasets: datasetId, studies: studyId, runs: runId });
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
      if (job.labellingId) arrival.value = { id: job.labellingId, notes: job.notes };
      if (result && waitedFor.get(job.id) === location.hash) go(...result);
    }
  } catch (error) {
    connectionError.value = (error as Error).message;
  }
}

async function follow({ id }: { id: number }): Promise<void> {
  watched.value.add(id);
  startedFrom.set(id, location.hash);
  await refreshActivity();
}

export const startJob = (kind: string, params: unknown): Promise<void> =>
  call("jobs.start", { kind, params }).then(follow);

export const resumeJob = (id: number): Promise<void> => call("jobs.resume", { id }).then(follow);

/** A dataset's name for its address, and else the end of the path. */
export function sourceName(source: unknown): string {
  const address = readDatasetAddress(String(source));
  if (!address) return lastPart(source);
  const name = contents.value?.datasets.find(({ id }) => id === address.id)?.name ?? `dataset ${address.id}`;
  return address.filter ? `${name}, filtered` : name;
}

export async function watchActivity(): Promise<void> {
  await refreshActivity();
  setTimeout(watchActivity, POLL_MILLISECONDS);
}
