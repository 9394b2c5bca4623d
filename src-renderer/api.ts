import { shallowRef, watch, type ShallowRef } from "vue";
import type { HandlerName, Input, Output, Reply } from "../src-main/api/index.ts";

export type { Input, Output };
export type Run = Output<"runs.list">["runs"][number];
export type Job = Output<"jobs.list">["jobs"][number];
export type Study = Output<"studies.show">;
export type ReportTable = Study["report"]["tables"][number];
export type Group = Output<"runs.calibration">["groups"][number];

export type PathKind = "file" | "folder" | "save";

interface Desktop {
  call: (name: string, input: unknown, workspace: string | null) => Promise<Reply>;
  choosePath: (kind: PathKind, suggested: string) => Promise<string | undefined>;
  pathOf: (file: File) => string;
  onCommand: (run: (name: string, argument?: string) => void) => void;
}

/** Electron's bridge. In a browser it is absent, and calls go over loopback. */
export const desktop = (window as { credence?: Desktop }).credence;

const address = new URLSearchParams(location.search);
/** Null for the one that the host was started on. */
const workspace = address.get("workspace");

async function post(path: string, query: Record<string, string>, body: BodyInit): Promise<Reply> {
  const request = { method: "POST", headers: { Authorization: `Bearer ${address.get("token")}` }, body };
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, request).catch(() => {
    throw new Error("Credence is no longer running. Start it again and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Reply;
}

function outputOf<T>(reply: Reply): T {
  if ("failure" in reply) throw new Error(reply.failure.message);
  return reply.output as T;
}

export async function call<Name extends HandlerName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  // Through JSON in both hosts: Vue's proxies cannot cross Electron's bridge.
  const json = JSON.stringify(input);
  return outputOf(
    await (desktop?.call(name, JSON.parse(json), workspace) ??
      post(`/api/${name}`, workspace ? { workspace } : {}, json)),
  );
}

/** A folder's files, down to those of its `data` folder. */
async function filesIn(entry: FileSystemEntry, depth = 2): Promise<[name: string, file: File][]> {
  if (entry.isFile)
    return [
      [entry.fullPath.slice(1), await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail))],
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][] = [];
  for (
    let entries;
    depth > 0 &&
    (entries = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail))).length > 0;
  )
    for (const inner of entries)
      if (inner.isFile ? !inner.name.startsWith(".") : inner.name === "data")
        found.push(...(await filesIn(inner, depth - 1)));
  return found;
}

/** The path of a dropped file or folder, on the machine that runs Credence. */
export async function receive(item: DataTransferItem): Promise<string> {
  const [file, entry] = [item.getAsFile() as File, item.webkitGetAsEntry()];
  const known = desktop?.pathOf(file);
  if (known) return known;
  if (desktop) throw new Error(`${file.name} is not a file on the disk. Save it first.`);
  // A file called train.csv is named after its folder.
  const drop = `${Date.now()}/dropped`;
  let root;
  for (const [name, each] of entry?.isDirectory ? await filesIn(entry) : [[file.name, file] as const])
    ({ root } = outputOf<{ root: string }>(await post("/upload", { name: `${drop}/${name}` }, each)));
  if (!root) throw new Error(`${file.name} has no files in it.`);
  return `${root}/${drop}/${file.name}`;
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
  let [isAsking, isStale] = [false, false];
  // One call at a time: of the changes that come meanwhile, as from typing, only the last is asked about.
  const ask = async () => {
    isStale = true;
    if (isAsking) return;
    isAsking = true;
    for (let given; isStale && ((isStale = false), (given = input()));) {
      query.pending.value = true;
      const [data, error] = await call(name, given).then(
        (output) => [output, undefined] as const,
        (failure: Error) => [undefined, failure.message] as const,
      );
      if (isStale) continue;
      query.data.value = data;
      query.error.value = error;
      query.pending.value = false;
    }
    isAsking = false;
  };
  watch(() => JSON.stringify([input(), version()]), ask, { immediate: true });
  return query;
}
