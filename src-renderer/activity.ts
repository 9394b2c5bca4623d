import { shallowRef } from "vue";
import { call, type Job, type Output, type Run } from "./api.ts";

const POLL_MILLISECONDS = 700;

/** The workspace's labellings, studies, runs and jobs. They are polled, since another process may change them at any time. */
export const runs = shallowRef<Run[]>();
export const studies = shallowRef<Output<"studies.list">["studies"]>([]);
export const labellings = shallowRef<Output<"labellings.list">["labellings"]>([]);
export const jobs = shallowRef<Job[]>([]);
export const connectionError = shallowRef<string>();

export async function refreshActivity(): Promise<void> {
  try {
    const listed = await call("jobs.list", {});
    runs.value = (await call("runs.list", {})).runs;
    studies.value = (await call("studies.list", {})).studies;
    labellings.value = (await call("labellings.list", {})).labellings;
    jobs.value = listed.jobs;
    connectionError.value = undefined;
  } catch (error) {
    connectionError.value = (error as Error).message;
  }
}

export async function watchActivity(): Promise<void> {
  await refreshActivity();
  setTimeout(watchActivity, POLL_MILLISECONDS);
}
