// Builds a calibrated dataset from the shipped sample. Extra arguments go to `credence build`.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { packageRoot, sampleFolder } from "../src-main/common/paths.ts";

const build = [
  "build",
  ...["clinc150", "massive_en"].map((name) => join(sampleFolder, name)),
  ...["--model", "HuggingFaceTB/SmolLM2-1.7B-Instruct", "--rows", DEFAULTS.sampleRows.join(), "--out", "demo-output"],
  ...process.argv.slice(2),
];

console.error(`credence ${build.join(" ")}\n`);
const { status } = spawnSync(process.execPath, [join(packageRoot, "out", "main", "credence.js"), ...build], {
  stdio: "inherit",
});
if (status === 0) console.error('\nRun "npm start" to see it in the workbench.');
process.exitCode = status ?? 1;
