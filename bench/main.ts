// Usage: npm run bench [-- --only options,mixture --rows 60]
import { availableParallelism, cpus } from "node:os";
import { markdownTable } from "../src-main/formats/markdown.ts";
import { backendLabel, describeBackend } from "../src-main/scoring/backend.ts";
import { accuracy } from "./accuracy.ts";
import { build } from "./build.ts";
import { calibration } from "./calibration.ts";
import { cascade } from "./cascade.ts";
import { classifier } from "./classifier.ts";
import { importing } from "./importing.ts";
import { labelling } from "./labelling.ts";
import { ONLY, timed } from "./measure.ts";
import { mixture } from "./mixture.ts";
import { options } from "./options.ts";
import { orders } from "./orders.ts";
import { promises } from "./promises.ts";
import { scale } from "./scale.ts";
import { serving } from "./serving.ts";
import { startUp } from "./start-up.ts";
import { workbench } from "./workbench.ts";
import { worth } from "./worth.ts";

const USUAL = {
  options,
  build,
  orders,
  mixture,
  calibration,
  classifier,
  cascade,
  import: importing,
  start: startUp,
  serving,
  scale,
};
/** These take minutes each, and run only when they are named. */
const PARTS = { ...USUAL, worth, labelling, workbench, accuracy, promises };

const names = ONLY ?? Object.keys(USUAL);
if (!names.every((name) => Object.hasOwn(PARTS, name)))
  throw new Error(`--only takes ${Object.keys(PARTS).join(", ")}.`);
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}, the teacher on ${backendLabel(await describeBackend())}`,
);
for (const name of names) {
  try {
    const { seconds, result } = await timed(async () => PARTS[name as keyof typeof PARTS]());
    console.log(`\n${markdownTable([name, `result, measured in ${Math.round(seconds)} s`], result)}`);
  } catch (error) {
    console.error(`\n${name} was not measured. ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
