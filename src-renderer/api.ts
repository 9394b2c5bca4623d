import { shallowRef, watch, type ShallowRef } from "vue";
import type { HandlerName, Input, Output, Reply } from "../src-main/api/index.ts";

export type { Input, Output };
export type Run = Output<"runs.list">["runs"][number];
export type Job = Output<"jobs.list">["jobs"][number];
export type Study = Output<"studies.show">;
export type ReportTable = Study["report"]["tables"][number];
export type Group = Output<"runs.calibration">["groups"][number];

declare global {
  interface Window {
    /** Electron's bridge. In a browser it is absent, and calls go over loopback. */
    credence?: { call: (name: string, input: unknown) => Promise<Reply> };
  }
}

async function post(name: string, input: unknown): Promise<Reply> {
  const token = new URLSearchParams(location.search).get("token");
  const request = { method: "POST", headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify(input) };
  const response = await fetch(`/api/${name}`, request).catch(() => {
    throw new Error("Credence is no longer running. Start it again and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Reply;
}

export async function call<Name extends HandlerName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  // Through JSON in both hosts: Vue's proxies cannot cross Electron's bridge.
  const reply = await (window.credence?.call ?? post)(name, JSON.parse(JSON.stringify(input)));
  if ("failure" in reply) throw new Error(reply.failure.message);
  return reply.output as Output<Name>;
}

export interface Query<T> {
  data: ShallowRef<T | undefined>;
  error: ShallowRef<string | undefined>;
  pending: ShallowRef<boolean>;
}

/** A call's latest answer. It is made again whenever its input, or `version`, changes, and never with no input. */
export function useQuery<Name extends HandlerName>(
  name: Name,
  input: () => Input<Name> | undefined,
  version: () => unknown = () => 0,
): Query<Output<Name>> {
  const query: Query<Output<Name>> = { data: shallowRef(), error: shallowRef(), pending: shallowRef(true) };
  let latest = 0;
  const ask = async () => {
    const [asked, given] = [++latest, input()];
    if (!given) return;
    query.pending.value = true;
    const [data, error] = await call(name, given).then(
      (output) => [output, undefined] as const,
      (failure: Error) => [undefined, failure.message] as const,
    );
    if (asked !== latest) return;
    query.data.value = data;
    query.error.value = error;
    query.pending.value = false;
  };
  watch(() => JSON.stringify([input(), version()]), ask, { immediate: true });
  return query;
}
