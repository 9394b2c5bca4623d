// Labels the shipped sample, and builds a calibrated dataset from it. Extra arguments go to `credence build`.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { packageRoot, sampleFolder } from "../src-main/common/paths.ts";
import { fillCheckRows, labelledTickets, rowsOf } from "./sample-tickets.ts";

const OUT = "demo-output";
const extra = process.argv.slice(2);
const workspace = extra.includes("--workspace") ? ["--workspace", extra[extra.indexOf("--workspace") + 1]] : [];

function credence(...args: string[]): void {
  console.error(`\n$ credence ${args.join(" ")}\n`);
  const { status } = spawnSync(process.execPath, [join(packageRoot, "out", "main", "credence.js"), ...args], {
    stdio: "inherit",
  });
  if (status !== 0) process.exit(status ?? 1);
}

const [toCheck, labelled] = ["to-check.csv", "labelled.csv"].map((name) => join(OUT, name));
for (const earlier of [toCheck, labelled]) rmSync(earlier, { force: true });
credence("label", join(sampleFolder, "tickets.csv"), "--out", toCheck, ...workspace);

console.error("\nThe sample's own labels stand in for a person, and fill in the rows marked check.");
await fillCheckRows(toCheck);
credence("label", toCheck, "--out", labelled, ...workspace);

const truth = await labelledTickets();
const accepted = (await rowsOf(labelled)).flatMap(({ decision, predicted }, row) =>
  decision === "accept" ? predicted === truth[row].label : [],
);
console.error(
  `\nBy those labels, ${accepted.filter(Boolean).length} of the ${accepted.length} accepted rows are right.`,
);

const sources = ["clinc150", "massive_en"].map((name) => join(sampleFolder, name));
const model = extra.includes("--model") ? [] : ["--model", "HuggingFaceTB/SmolLM2-1.7B-Instruct"];
credence("build", ...sources, ...model, "--rows", DEFAULTS.sampleRows.join(), "--out", join(OUT, "dataset"), ...extra);
console.error('\nRun "npm start" to see both in the workbench.');
