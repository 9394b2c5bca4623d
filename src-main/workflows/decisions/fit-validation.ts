import { GroupCalibration, type FittedGroup } from "../../analysis/calibration/groups.ts";
import type { Reporter } from "../../common/progress.ts";
import { readDecisions } from "../../formats/decisions/read.ts";
import type { SplitFile } from "../../formats/split-folder.ts";

interface Reading {
  files: SplitFile[];
  encoding: string | undefined;
}

/** Gives the rows that were read. */
export async function readInto(
  { files, encoding }: Reading,
  calibration: GroupCalibration,
  reporter: Reporter,
): Promise<number> {
  let done = 0;
  for (const { path, split } of files) {
    for await (const rows of readDecisions(path, encoding)) {
      for (const { decision } of rows) calibration.add(split, decision);
      reporter.progress({
        stage: `Reading the ${split} split`,
        done: (done += rows.length),
        total: null,
        unit: "rows",
      });
    }
  }
  return done;
}

export async function fitValidation(
  reading: Reading,
  reporter: Reporter,
): Promise<{ rows: number; groups: FittedGroup[] }> {
  const calibration = new GroupCalibration();
  return { rows: await readInto(reading, calibration, reporter), groups: calibration.fitted() };
}
