import type { Command } from "commander";
import type { Output } from "../../../api/index.ts";
import { DEFAULTS } from "../../../common/defaults.ts";
import { SPLITS } from "../../../common/splits.ts";
import { counted } from "../../../../src-shared/wording.ts";
import { calibrationTable, uncertaintyTable } from "../../../formats/decisions/tables.ts";
import {
  bind,
  encoderOption,
  readingOptions,
  seedOption,
  subcommand,
  teacherOptions,
  toList,
  toNumber,
} from "../command.ts";
import { textTable } from "../terminal.ts";
import { usageText } from "../usage-text.ts";

export function calibrationText({ groups }: Pick<Output<"calibrate">, "groups">): string {
  const verdicts = groups.flatMap(({ source, type, verdicts }) =>
    verdicts.map(({ message }) => `${source}, ${type}: ${message}`),
  );
  return [textTable(calibrationTable(groups)), textTable(uncertaintyTable(groups)), verdicts.join("\n")]
    .filter(Boolean)
    .join("\n\n");
}

function buildText(result: Output<"build">): string {
  const total = (count: "dropped" | "cut") => SPLITS.reduce((sum, split) => sum + result.splits[split][count], 0);
  const written = SPLITS.map((split) => `${result.splits[split].rows} ${split}`).join(", ");
  return [
    `${calibrationText(result)}\n`,
    usageText(result),
    `Dropped ${counted(total("dropped"), "row")} for low letter mass, and cut ${counted(total("cut"), "text")} to fit the context.`,
    `Wrote ${written} rows and their card to ${result.out} (run ${result.runId}).`,
  ].join("\n");
}

export function addDecisionCommands(program: Command): void {
  const build = subcommand(
    program,
    "build <sources...>",
    "turn labelled tables, or folders of splits, into a calibrated dataset",
    "build tickets.csv --out tickets-dataset --rows 200,150,150",
  )
    .requiredOption("--out <folder>", "where the dataset and its card go")
    .option("--rows <train,validation,test>", `rows from each source (default: ${DEFAULTS.rows.join()})`, (text) =>
      toList(text).map(toNumber),
    )
    .option("--format <name>", "jsonl or parquet", "jsonl")
    .option("--distractors <kind>", "random, or hard: the labels nearest to the text", "random")
    .option("--instruction <question>", `the question (default: "${DEFAULTS.instruction}")`)
    .option("--descriptions <file>", "a JSON object that says what each label means")
    .option("--exclude <labels>", "labels whose rows are left out, such as oos", toList)
    .option("--licence <name>", "the sources' licence, for the card")
    .option("--credit <text>", "who made the sources, for the card")
    .option("--about <file>", "the five settings above for each source (default: about.json beside it)");
  bind(seedOption(readingOptions(teacherOptions(encoderOption(build)))), "build", buildText);

  const calibrate = subcommand(
    program,
    "calibrate <folder>",
    "refit a dataset of typed decisions on its validation split, and report on its test split",
    "calibrate tickets-dataset",
  )
    .option("--out <folder>", "also write the refitted dataset there")
    .option("--encoding <name>", "the files' text encoding (default: detected)");
  bind(seedOption(calibrate), "calibrate", calibrationText);
}
