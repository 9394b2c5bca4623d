import type { Command } from "commander";
import type { Output } from "../../../api/index.ts";
import { DEFAULTS } from "../../../common/defaults.ts";
import { counted, figure, grouped, quote } from "../../../../src-shared/wording.ts";
import { certificateText } from "../../../formats/labelling/report.ts";
import {
  bind,
  byId,
  collect,
  encoderOption,
  readingOptions,
  subcommand,
  teacherOptions,
  toNumber,
} from "../command.ts";
import { listText, reportText, textTable } from "../terminal.ts";

const AUTHOR_HELP = "who gave the labels (default: your account's name)";
const ROWS_SHOWN = 12;
const nextStep = (column: string) =>
  `Next: fill in the column ${quote(column)} of each row marked check, with ? where you cannot tell, and run label on that file.`;
const OTHER_STEPS = "--to-label writes the rows that teach most; --encoder and --target change those.";

function labelText(result: Output<"label">): string {
  const { report, labellingId, question, out, toLabel, given, accepted, review, check } = result;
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
    notes: [`Labelling ${labellingId}, of the question ${quote(question)}.`, ...report.notes],
    findings: [
      ...written,
      ...report.findings,
      ...(check > 0 ? [nextStep(result.labelColumn)] : []),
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

function stepOptions(command: Command): Command {
  return command
    .requiredOption(
      "--out <file>",
      "the table with predicted, confidence, decision and credence_id added; its extension picks the format",
    )
    .option("--check <n>", "the check rows for the next test (default: enough to make a promise likely)", toNumber)
    .option("--to-label <file>", "also write the rows whose labels would teach most")
    .option("--count <n>", `how many of those (default: ${DEFAULTS.rowsToLabel})`, toNumber)
    .option("--save-policy <name>", "save the predictor, to be used on other files");
}

function addLabelEdits(labellings: Command): void {
  const row = "a row's credence_id, or the number at its end";
  bind(
    byId(labellings, "set", "give or correct a row's label", " 17 billing")
      .argument("<row>", row)
      .argument("<label>", 'a class, "none of these" or "?"')
      .option("--new-labels", "a label that looks like a slip is a new class")
      .option("--author <name>", AUTHOR_HELP),
    "labellings.set",
    ({ row, text, label, isNew }) =>
      `Row ${row}, ${quote(text)}, is now ${quote(label)}${isNew ? ", which is a new class" : ""}.`,
  );
  bind(
    byId(labellings, "reopen", "take labels back, so that their rows are asked again")
      .argument("[rows...]", `${row} (default: every row marked ?)`)
      .option("--author <name>", AUTHOR_HELP),
    "labellings.reopen",
    ({ rows }) => `Reopened ${counted(rows, "row")}.`,
  );
  bind(
    byId(labellings, "labels", "list every label that was given, with who gave it and when").argument("[row]", row),
    "labellings.labels",
    ({ labels }) =>
      listText(
        "such labels",
        ["row", "label", "author", "chosen", "when", "from"],
        labels.map(({ id, label, author, chosen, at, source }) => [
          id,
          label ?? "(taken back)",
          author ?? "–",
          chosen,
          at,
          source ?? "–",
        ]),
      ),
  );
  bind(
    byId(
      labellings,
      "pack",
      "write all of one as a file, for another machine",
      " --out tickets.credence",
    ).requiredOption("--out <file>", "a new file"),
    "labellings.pack",
    ({ out }) => `Wrote ${out}. It holds the table, its labels, and the question's labelled texts from other files.`,
  );
  bind(
    subcommand(
      labellings,
      "import <file>",
      "take in such a file, or join it with the labelling that it came from",
      "labellings import tickets.credence",
    ),
    "labellings.import",
    ({ labellingId, name, notes }) => [`${name} is labelling ${labellingId}.`, ...notes].join("\n"),
  );
}

function addPolicyCommands(program: Command): void {
  const policies = program.command("policies").description("saved predictors, each with where it was certified");
  bind(subcommand(policies, "list", "list them", "policies list"), "policies.list", (output) =>
    listText(
      "policies",
      ["name", "question", "classes", "from", "certificate"],
      output.policies.map(({ name, question, classes, source, certificate }) => [
        name,
        question ?? "–",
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
  stepOptions(label)
    .option(
      "--question <name>",
      "a saved or new question, whose labels from other files train too (default: the file's own)",
    )
    .option("--options <names>", "a,b,c or a file with one on each line (default: the labels that the file has)")
    .option("--descriptions <file>", "a JSON object that says what each label means")
    .option("--none <label>", "the label for a text that no option fits (default: oos or its like)")
    .option("--target <accuracy>", `promised for the accepted rows (default: ${DEFAULTS.target})`, toNumber)
    .option("--delta <risk>", `the chance that the promise is false (default: ${DEFAULTS.delta})`, toNumber)
    .option("--labels-are-random", "the labelled rows are a random sample, so half of them can certify")
    .option("--answers <file>", "take back some rows with their labels filled in; may be repeated", collect)
    .option("--author <name>", AUTHOR_HELP)
    .option("--new-labels", "labels that look like slips, or like another question's, are new classes")
    .option(
      "--missing <rows>",
      "keep or drop the rows that a returned file lacks (default: keep them if it lacks many)",
    )
    .option("--recover", "go on from an output whose workspace is lost")
    .option("--policy <name>", "predict with a saved policy, or a policy's file")
    .option("--no-policy", "learn from the file, though a policy made it")
    .option("--run <id>", "predict with a stored run of the same texts", toNumber)
    .option("--no-run", "learn from the file, though a run made it")
    .option("--seed <n>", `seed of the sample (default: ${DEFAULTS.seed})`, toNumber)
    .option(
      "--teacher-seconds <n>",
      "the time that --model gets for the doubtful rows",
      toNumber,
      DEFAULTS.teacherSeconds,
    )
    .option("--instruction <question>", "the question in words, as --model is asked it (default: a neutral one)");
  bind(readingOptions(teacherOptions(encoderOption(label), "none")), "label", labelText);

  const labellings = program
    .command("labellings")
    .description('the files that "label" is working on, with their samples and tests');
  bind(subcommand(labellings, "list", "list them", "labellings list"), "labellings.list", (output) =>
    listText(
      "labellings",
      ["id", "name", "question", "rows", "accepted", "to check"],
      output.labellings.map(({ id, name, question, rows, accepted, check }) => [
        id,
        name,
        question,
        rows,
        accepted,
        check,
      ]),
    ),
  );
  bind(byId(labellings, "show", "print one's promise, counts and suspect labels"), "labellings.show", ({ report }) =>
    reportText(report),
  );
  bind(
    stepOptions(
      byId(
        labellings,
        "export",
        "fit one again, make any test that is due, and write its table",
        " --out labelled.csv",
      ),
    ),
    "labellings.advance",
    labelText,
  );
  bind(
    byId(labellings, "remove", "delete one's sample and promise; its labels stay with its dataset"),
    "labellings.remove",
    ({ name }) => `Removed ${name}.`,
  );
  addLabelEdits(labellings);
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
