import { join } from "node:path";
import { shortTexts } from "./inputs.ts";
import { against, command, medianRun, peer, scratch, type Finding } from "./measure.ts";

export async function importing(): Promise<Finding[]> {
  const file = await shortTexts(1_000_000, Infinity);
  const ours = medianRun(() => command("datasets.import", "datasets", "import", file));
  const theirs = medianRun(() => peer("import.py", file, join(scratch(), "p.sqlite")));
  return [
    [
      "`datasets import` of a million rows, against pandas into SQLite",
      `${against(ours.seconds, theirs.seconds)}, ${ours.megabytes} MB; ${ours.output.rows} rows against ${String(theirs.printed)}`,
    ],
  ];
}
