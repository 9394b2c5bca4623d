// Usage: npm run bench [-- --only teacher,scale,mixture,accuracy,names,worth,promises,labelling,workbench]
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { markdownTable } from "../src-main/formats/markdown.ts";
import { accuracy } from "./accuracy.ts";
import { labelling } from "./labelling.ts";
import { mixture } from "./mixture.ts";
import { names } from "./names.ts";
import { promises } from "./promises.ts";
import { scale } from "./scale.ts";
import { teacher } from "./teacher.ts";
import { workbench } from "./workbench.ts";
import { worth } from "./worth.ts";

const PARTS = { teacher, scale, mixture, accuracy, names, worth, promises, labelling, workbench };

const only = parseArgs({ options: { only: { type: "string" } } }).values.only?.split(",");
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`);
for (const [name, part] of Object.entries(PARTS).filter(([name]) => only?.includes(name) ?? true)) {
  try {
    console.log(`\n${markdownTable([name, "result"], await part())}`);
  } catch (error) {
    console.error(`\n${name} was not measured. ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
