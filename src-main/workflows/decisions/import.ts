import { basename } from "node:path";
import { digest, digestFiles } from "../../common/digest.ts";
import type { Reporter } from "../../common/progress.ts";
import { findDatasetFiles, readDecisions } from "../../formats/decisions/read.ts";
import type { Run } from "../../store/runs.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { importRunWithRows } from "../runs/stored.ts";

/** Stores a dataset of typed decisions as a run, whoever scored it. */
export async function importDecisions(
  { workspace: path, folder }: { workspace: string; folder: string },
  reporter: Reporter,
): Promise<Run> {
  const files = await findDatasetFiles(folder);
  const key = digest(
    "imported decisions",
    files.map(({ split }) => split),
    await digestFiles(files.map((file) => file.path)),
  );
  const textOf = (value: unknown) => (typeof value === "string" ? value : "");
  async function* rows() {
    for (const { path, split } of files) {
      for await (const batch of readDecisions(path)) {
        yield* batch.map(({ decision: { logprobs, ...question }, fields }) => ({
          ...question,
          split,
          instruction: textOf(fields.instructions),
          text: textOf(fields.state),
          fields: {},
          scores: [{ logprobs, keptLength: null }],
        }));
      }
    }
  }
  const run = { kind: "decisions" as const, name: basename(folder), provenance: { origins: [folder], settings: {} } };
  return withWorkspace(path, (workspace) => importRunWithRows(workspace, key, run, rows(), reporter));
}
