import { shallowRef } from "vue";
import { COMMANDS, type CommandName } from "../src-shared/commands.ts";
import { preferences } from "./activity.ts";
import { call, desktop, receive } from "./api.ts";
import { go, step, switchWorkspace } from "./route.ts";
import { theme } from "./theme.ts";

export type DialogName =
  "import" | "label" | "study" | "build" | "score" | "importScores" | "importLabelling" | "workspace" | "palette";

/** What a dialog starts from. */
export interface Start {
  /** A path, or a dataset's address. */
  file?: string;
  question?: string;
}

export const dialog = shallowRef<{ name: DialogName; start: Start }>();
/** Of a command that has no view of its own to show it in. */
export const notice = shallowRef<{ type: "error" | "info"; text: string }>();

export function openDialog(name: DialogName, start: Start = {}): void {
  dialog.value = { name, start };
}

const complain = (failure: Error) => void (notice.value = { type: "error", text: failure.message });

async function carryOut(name: CommandName, argument: string | undefined): Promise<void> {
  switch (name) {
    case "home":
    case "compare":
    case "models":
    case "jobs":
      return go(name);
    case "question":
      return go("questions");
    case "back":
    case "forward":
      return step(name === "back" ? -1 : 1);
    case "system":
    case "light":
    case "dark":
      theme.value = name;
      return call("preferences.theme", { theme: name });
    case "demo":
      return switchWorkspace((await call("workspaces.demo", {})).path);
    default:
      if (name !== "workspace" || !argument) return openDialog(name);
      if (argument !== preferences.value?.workspace)
        switchWorkspace((await call("workspaces.open", { path: argument })).path);
  }
}

export function runCommand(name: CommandName, argument?: string): Promise<void> {
  return carryOut(name, argument).catch(complain);
}

export const isMac = navigator.platform.startsWith("Mac");

export function listen(): void {
  desktop?.onCommand((name, argument) => void runCommand(name as CommandName, argument));
  addEventListener("keydown", (event) => {
    const isForTheMenu = isMac && desktop;
    const [name] = Object.entries(COMMANDS).find(([, { keys }]) => keys === event.key.toUpperCase()) ?? [];
    if (!name || isForTheMenu || !(isMac ? event.metaKey : event.ctrlKey) || event.shiftKey || event.altKey) return;
    event.preventDefault();
    void runCommand(name as CommandName);
  });
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const item = [...(event.dataTransfer?.items ?? [])].find(({ kind }) => kind === "file");
    if (!item) return;
    event.preventDefault();
    if (dialog.value && dialog.value.name !== "import") return;
    notice.value = { type: "info", text: "Reading what you dropped…" };
    receive(item).then((file) => {
      notice.value = undefined;
      openDialog(file.endsWith(".credence") ? "importLabelling" : "import", { file });
    }, complain);
  });
}
