import type { Command } from "commander";
import type { Output } from "../../../api/index.ts";
import { DEFAULTS } from "../../../common/defaults.ts";
import { figure, grouped } from "../../../../src-shared/wording.ts";
import { certificateText } from "../../../formats/labelling/report.ts";
import { bind, byId, encoderOption, readingOptions, subcommand, teacherOptions, toNumber } from "../command.ts";
import { listText, reportText, textTable } from "../terminal.ts";

const ROWS_SHOWN = 12;
const NEXT_STEP =
  "Next: fill in the label of each row marked check, or ? where you cannot tell, and run label on that file.";
const OTHER_STEPS = "--to-label writes the rows that teach most; --encoder and --target change those.";

function labelText(result: Output<"label">): string {
  const { report, labellingId, out, toLabel, given, accepted, review, check } = result;
  const tables = report.tables.map(({ title, head, rows }) => ({
    title:
      rows.length > ROWS_SHOWN
        ? `${title} (${ROWS_SHOWN} of ${rows.length}; "credence labellings show ${labellingId}" has all)`
        : title,
    head,
    note: "",
    rows: rows.slice(0, ROWS_SHOWN),
  }));
  const decisions = `${grouped(given)} given, ${grouped(accepted)} accepted, ${grouped(review)} to review, ${grouped(check)} to check.`;
  const written = [
    out ? `Wrote ${out}: ${decisions}` : decisions,
    ...(toLabel ? [`Label the rows in ${toLabel}, and give it to --answers.`] : []),
  ];
  return reportText({
    ...report,
    tables,
    findings: [
      ...written,
      ...report.findings,
      ...(check > 0 ? [NEXT_STEP] : []),
      ...(!result.certified && review > 0 && result.advice.length > 0 ? [OTHER_STEPS] : []),
    ],
  });
}

function studentText({ sources }: Output<"student">): string {
  return textTable({
    head: ["source", "train", "test", "teacher", "student of", "accuracy", "log loss", "ECE", "against gold"],
    rows: sources.flatMap(({ source, trainRows, testRows, teacherAccuracy, students }) =>
      students.map(({ trainedOn, accuracy, logLoss, ece, onlyThis, onlyGold, p }) => [
        source,
        trainRows,
        testRows,
        figure(teacherAccuracy),
        trainedOn,
        ...[accuracy, logLoss, ece].map((value) => figure(value)),
        trainedOn === "gold" ? "–" : `${onlyThis} v ${onlyGold}, p = ${figure(p)}`,
      ]),
    ),
  });
}

function settlingOptions(command: Command): Command {
  return command
    .requiredOption(
      "--out <file>",
      "the table with predicted, confidence and decision added; its extension picks the format",
    )
    .option("--check <n>", "the check rows for the next look (default: enough to make a promise likely)", toNumber)
    .option("--to-label <file>", "also write the rows whose labels would teach most")
    .option("--count <n>", `how many of those (default: ${DEFAULTS.rowsToLabel})`, toNumber)
    .option("--save-policy <name>", "save the predictor, to be used on other files");
}

function addPolicyCommands(program: Command): void {
  const policies = program.command("policies").description("saved predictors, each with where it was certified");
  bind(subcommand(policies, "list", "list them", "policies list"), "policies.list", (output) =>
    listText(
      "policies",
      ["name", "classes", "from", "certificate"],
      output.policies.map(({ name, classes, source, certificate }) => [
        name,
        classes.length,
        source,
        certificateText(certificate),
      ]),
    ),
  );
  bind(
    subcommand(
      policies,
      "export <name>",
      "write one as a file",
      "policies export tickets --out tickets.policy.json",
    ).requiredOption("--out <file>", "a new JSON file"),
    "policies.export",
    ({ out }) => `Wrote ${out}.`,
  );
  bind(
    subcommand(policies, "import <file>", "copy in such a file", "policies import tickets.policy.json").option(
      "--name <name>",
      "in place of its own",
    ),
    "policies.import",
    ({ name }) => `Imported ${name}.`,
  );
  bind(
    subcommand(policies, "remove <name>", "delete one", "policies remove tickets"),
    "policies.remove",
    ({ name }) => `Removed ${name}.`,
  );
}

export function addLabellingCommands(program: Command): void {
  const label = subcommand(
    program,
    "label <file>",
    "fill a table's empty labels, and accept the answers that can be vouched for",
    "label tickets.csv --out labelled.csv",
  );
  settlingOptions(label)
    .option("--options <names>", "a,b,c or a file with one on each line (default: the labels that the file has)")
    .option("--descriptions <file>", "a JSON object that says what each label means")
    .option("--none <label>", "the label for a text that no option fits (default: oos or its like)")
    .option("--target <accuracy>", `promised for the accepted rows (default: ${DEFAULTS.target})`, toNumber)
    .option("--delta <risk>", `the chance that the promise is false (default: ${DEFAULTS.delta})`, toNumber)
    .option("--labels-are-random", "the labelled rows are a random sample, so half of them can certify")
    .option("--answers <file>", "take back a table of texts with their labels filled in")
    .option("--policy <name>", "predict with a saved policy, or a policy's file")
    .option("--no-policy", "learn from the file, though a policy made it")
    .option("--seed <n>", `seed of the draw (default: ${DEFAULTS.seed})`, toNumber)
    .option(
      "--teacher-seconds <n>",
      "the time that --model gets for the doubtful rows",
      toNumber,
      DEFAULTS.teacherSeconds,
    )
    .option("--instruction <question>", "the question for --model (default: a neutral one)");
  bind(readingOptions(teacherOptions(encoderOption(label), "none")), "label", labelText);

  const labellings = program
    .command("labellings")
    .description('the files that "label" is working on, with their draws and looks');
  bind(subcommand(labellings, "list", "list them", "labellings list"), "labellings.list", (output) =>
    listText(
      "labellings",
      ["id", "name", "rows", "accepted", "to check"],
      output.labellings.map(({ id, name, rows, accepted, check }) => [id, name, rows, accepted, check]),
    ),
  );
  bind(byId(labellings, "show", "print one's promise, counts and suspect labels"), "labellings.show", ({ report }) =>
    reportText(report),
  );
  bind(
    settlingOptions(
      byId(labellings, "export", "write one, with the labels given in the window", " --out labelled.csv"),
    ),
    "labellings.advance",
    labelText,
  );
  bind(
    byId(labellings, "remove", "delete one, with the labels given in the window"),
    "labellings.remove",
    ({ name }) => `Removed ${name}.`,
  );
  addPolicyCommands(program);

  const student = subcommand(
    program,
    "student <folder>",
    "train classifiers on a built dataset's gold and soft labels, and compare them",
    "student tickets-dataset",
  )
    .option("--source <name>", "only this source of the dataset")
    .option("--save-policy <name>", 'save a student, for "label --policy"')
    .option("--trained-on <labels>", "which one: gold, soft or both", "both")
    .option("--encoding <name>", "the files' text encoding (default: detected)");
  bind(encoderOption(student), "student", studentText);
}
