import { existsSync, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { GroupCalibration, calibratorFinder, type GroupReport } from "../../analysis/calibration/groups.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { bySplit, type Split } from "../../common/splits.ts";
import { datasetCard } from "../../formats/decisions/card.ts";
import { calibratedFields, datasetFields } from "../../formats/decisions/fields.ts";
import { findDatasetFiles, readDecisions } from "../../formats/decisions/read.ts";
import { checkOutputFolder, writeDataset } from "../../formats/decisions/write.ts";
import { sum } from "../../numerics/vectors.ts";
import { withHelpers } from "../threads/helpers.ts";
import { fitValidation, readInto } from "./fit-validation.ts";

export interface CalibrateRequest {
  folder: string;
  /** Where to write the refitted dataset. The folder itself is never changed. */
  out?: string;
  encoding?: string;
  seed: number;
}

/** Reading less than this is quicker than starting a thread to do it. */
const BYTES_FOR_A_THREAD = 5e6;

export async function calibrateFolder(
  request: CalibrateRequest,
  reporter: Reporter,
): Promise<{ groups: GroupReport[] }> {
  const { folder, out, encoding, seed } = request;
  const files = await findDatasetFiles(folder);
  const calibration = new GroupCalibration();
  const reading = bySplit((split) => ({ files: files.filter((file) => file.split === split), encoding }));
  const counts = await withHelpers(async (help) => {
    const isLarge = sum(reading.validation.files.map(({ path }) => statSync(path).size)) > BYTES_FOR_A_THREAD;
    const fitting = isLarge
      ? help("fitValidation", reading.validation)
      : await fitValidation(reading.validation, reporter);
    // Training rows are neither fitted nor reported on, so they are read only to be written again.
    const train = out === undefined ? 0 : await readInto(reading.train, calibration, reporter);
    const test = await readInto(reading.test, calibration, reporter);
    const { rows: validation, groups } = await fitting;
    calibration.adopt(groups);
    return { train, validation, test };
  });
  if (sum(Object.values(counts)) === 0) throw new InputError(`${folder} has no validation or test rows.`);
  const splits = bySplit((split) => ({ rows: counts[split], dropped: 0, cut: 0 }));
  const groups = calibration.report(seed);
  if (out === undefined) return { groups };

  await checkOutputFolder(out, [folder, ...files.map(({ path }) => path)]);
  const calibratorOf = calibratorFinder(groups);
  async function* rows(split: Split) {
    for (const { path } of files.filter((file) => file.split === split)) {
      for await (const batch of readDecisions(path, encoding)) {
        yield* batch.map(({ decision, fields }) => ({
          ...fields,
          ...calibratedFields(decision, calibratorOf(decision)),
        }));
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
