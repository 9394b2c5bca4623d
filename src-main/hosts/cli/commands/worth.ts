import type { Command } from "commander";
import { DEFAULTS } from "../../../common/defaults.ts";
import {
  bind,
  byId,
  collect,
  encoderOption,
  KEY_HELP,
  MODEL_HELP,
  readingOptions,
  scoringOptions,
  seedOption,
  subcommand,
  toList,
  toNumber,
} from "../command.ts";
import { listText, reportText } from "../terminal.ts";

export function addWorthCommands(program: Command): void {
  const worth = subcommand(
    program,
    "worth",
    "find how many labels a model is worth, against a small classifier's learning curve",
    "worth --train train.csv --test test.csv --per-class 3 --model HuggingFaceTB/SmolLM2-1.7B-Instruct --report worth.html",
  )
    .requiredOption("--train <file>", "labelled texts to learn from: a table, or a folder of splits")
    .option("--test <file>", "labelled texts to report on (default: that folder's test split, or a fifth of the rows)")
    .option("--per-class <n>", "test on this many rows of each class (default: all)", toNumber)
    .option("--out-of-scope <labels>", "labels that mean no option fits (default: oos and its like)", toList)
    .option("--out-of-scope-rows <n>", `such rows beside --per-class (default: ${DEFAULTS.outOfScopeRows})`, toNumber)
    .option("--write-sample <file>", "write the test rows as a table")
    .option("--model <model>", `${MODEL_HELP}; repeat it for several`, collect)
    .option("--scores <file>", "another model's scores for the test rows; repeat it for several", collect)
    .option("--readout <kind>", "names, or letters: past 26 classes, on a shortlist (default: names)")
    .option(
      "--examples-per-class <n>",
      `training rows that a teacher is shown (default: ${DEFAULTS.examplesPerClass})`,
      toNumber,
    )
    .option("--instruction <question>", "the question (default: a neutral one)")
    .option("--descriptions <file>", "a JSON object that says what each label means")
    .option(
      "--labels-per-class <sizes>",
      `the classifier's sizes (default: ${DEFAULTS.labelsPerClass.join()})`,
      (text) => toList(text).map(toNumber),
    )
    .option("--draws <n>", "draws at each size", toNumber, DEFAULTS.draws)
    .option("--target <accuracy>", "the accuracy at which answers are accepted", toNumber, DEFAULTS.target)
    .option("--report <file>", "write the report as .md or .html; repeat it for both", collect)
    .option("--key-env <name>", `${KEY_HELP}; once, or once for each URL`, collect);
  bind(seedOption(readingOptions(scoringOptions(encoderOption(worth)))), "worth", ({ report }) => reportText(report));

  const studies = program.command("studies").description('the results of "worth" that the workspace holds');
  bind(subcommand(studies, "list", "list them", "studies list"), "studies.list", (output) =>
    listText(
      "studies",
      ["id", "name", "test rows", "models"],
      output.studies.map(({ id, name, testRows, models }) => [id, name, testRows, models]),
    ),
  );
  bind(
    byId(studies, "show", "print one, with its most confused pairs"),
    "studies.show",
    ({ report, confusionTables }) => reportText({ ...report, tables: [...report.tables, ...confusionTables] }),
  );
  bind(
    byId(studies, "export", "write one's report", " --out worth.html").requiredOption(
      "--out <file>",
      "a .md or .html file",
    ),
    "studies.export",
    ({ out }) => `Wrote ${out}.`,
  );
  bind(byId(studies, "remove", "delete one; its runs stay"), "studies.remove", ({ name }) => `Removed ${name}.`);
}
