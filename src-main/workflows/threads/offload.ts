import type { Monitor } from "../../common/progress.ts";
import type { InputOf, OutputOf } from "./messages.ts";
import { runOnThread } from "./pool.ts";
import type { TaskName, TASKS } from "./tasks.ts";

/** Tasks that keep something in memory between calls take turns on a thread of their own. */
const HOMES: Partial<Record<TaskName, string>> = {
  browseDataset: "dataset",
  editDataset: "dataset",
  planConsultation: "labelling",
  checkLabelling: "labelling",
  takeStep: "labelling",
  showLabelling: "labelling views",
  labellingRows: "labelling views",
  orderOverview: "orders",
  mixturePicture: "orders",
  abstentionPicture: "orders",
  orderRows: "orders",
};

/** Each dataset has its own, so that indexing a new one does not hold up the one on the screen. */
function homeOf(name: TaskName, input: unknown): string | undefined {
  return HOMES[name] === "dataset" ? `dataset ${(input as { id: number }).id}` : HOMES[name];
}

const lastInLine = new Map<string, Promise<unknown>>();

/** Runs a task on a worker thread. */
export function offload<Name extends TaskName>(
  name: Name,
  input: InputOf<(typeof TASKS)[Name]>,
  monitor: Monitor,
): Promise<OutputOf<(typeof TASKS)[Name]>> {
  const home = homeOf(name, input);
  const run = () => runOnThread(name, input, monitor, home) as Promise<OutputOf<(typeof TASKS)[Name]>>;
  if (!home) return run();
  const turn = Promise.allSettled([lastInLine.get(home)]).then(run);
  lastInLine.set(
    home,
    Promise.allSettled([turn]).then(() => undefined),
  );
  return turn;
}
