import { existsSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Calibrator, scalingFinder, type GroupReport } from "../analysis/calibration/calibrator.ts";
import { InputError } from "../common/errors.ts";
import type { Reporter } from "../common/progress.ts";
import { bySplit, type Split } from "../common/splits.ts";
import { datasetCard } from "../formats/decisions/card.ts";
import { calibratedFields, datasetFields } from "../formats/decisions/fields.ts";
import { findDatasetFiles, readDecisions } from "../formats/decisions/read.ts";
import { checkOutputFolder, writeDataset } from "../formats/decisions/write.ts";

export interface CalibrateRequest {
  folder: string;
  /** Where to write the refitted dataset. The folder itself is never changed. */
  out?: string;
  encoding?: string;
  seed: number;
}

export async function calibrateFolder(
  request: CalibrateRequest,
  reporter: Reporter,
): Promise<{ groups: GroupReport[] }> {
  const { folder, out, encoding, seed } = request;
  const files = await findDatasetFiles(folder);
  const calibrator = new Calibrator();
  const splits = bySplit(() => ({ rows: 0, dropped: 0, cut: 0 }));
  let done = 0;
  // Training rows are neither fitted nor reported on, so they are read only to be written again.
  for (const { path, split } of files.filter((file) => out !== undefined || file.split !== "train")) {
    for await (const rows of readDecisions(path, encoding)) {
      for (const { decision } of rows) calibrator.add(split, decision);
      splits[split].rows += rows.length;
      reporter.progress({ stage: "Reading", done: (done += rows.length), total: null, unit: "rows" });
    }
  }
  if (done === 0) throw new InputError(`${folder} has no validation or test rows.`);
  const groups = calibrator.report(seed);
  if (out === undefined) return { groups };

  await checkOutputFolder(out, [folder, ...files.map(({ path }) => path)]);
  const scalingOf = scalingFinder(groups);
  async function* rows(split: Split) {
    for (const { path } of files.filter((file) => file.split === split)) {
      for await (const batch of readDecisions(path, encoding)) {
        yield* batch.map(({ decision, fields }) => ({ ...fields, ...calibratedFields(decision, scalingOf(decision)) }));
      }
    }
  }
  const { value: sample = {} } = await rows(splits.test.rows > 0 ? "test" : "validation").next();
  const fields = datasetFields(true).filter(({ name }) => name in sample);
  await writeDataset(out, {
    format: "jsonl",
    fields,
    rows,
    card: datasetCard({ title: basename(out), format: "jsonl", fields, splits, groups }),
  });
  const original = ["ORIGINAL_CARD.md", "README.md"].map((name) => join(folder, name)).find(existsSync);
  if (original) await copyFile(original, join(out, "ORIGINAL_CARD.md"));
  return { groups };
}
