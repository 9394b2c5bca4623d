import type { Command } from "commander";
import type { Output } from "../../../api/index.ts";
import { counted, staysFor } from "../../../../src-shared/wording.ts";
import { bind, byId, readingOptions, subcommand, toNumber } from "../command.ts";
import { listText, reportText } from "../terminal.ts";
import { calibrationText } from "./decisions.ts";
import { addQuestionCommands } from "./questions.ts";

function runsText({ runs }: Output<"runs.list">): string {
  const rows = runs.map(({ id, kind, name, rows, provenance, finishedAt }) => [
    id,
    kind,
    name,
    rows,
    provenance.scorer?.model ?? "imported",
    finishedAt ?? "not yet",
  ]);
  return listText("runs", ["id", "kind", "name", "rows", "scorer", "finished"], rows);
}

export function addStoredCommands(program: Command): void {
  const datasets = program.command("datasets").description("the tables that the workspace holds");
  bind(subcommand(datasets, "list", "list them", "datasets list"), "datasets.list", (output) =>
    listText(
      "datasets",
      ["id", "name", "rows", "from"],
      output.datasets.map(({ id, name, rows, origin }) => [id, name, rows, origin]),
    ),
  );
  bind(
    readingOptions(
      subcommand(datasets, "import <source>", "copy in a table or a folder of splits", "datasets import tickets.csv"),
    ),
    "datasets.import",
    ({ id, name, rows }) => `Dataset ${id}, ${name}, has ${counted(rows, "row")}.`,
  );
  bind(
    byId(datasets, "export", "write one's rows", " --out tickets.jsonl").requiredOption(
      "--out <file>",
      "a new file; its extension picks the format",
    ),
    "datasets.export",
    ({ out, rows }) => `Wrote ${counted(rows, "row")} to ${out}.`,
  );
  bind(
    byId(datasets, "remove", "delete one; its runs and labellings stay"),
    "datasets.remove",
    ({ name, dependents }) => `Removed ${name}. ${staysFor("Its rows stay", dependents)}`.trim(),
  );

  const runs = program.command("runs").description("the raw scores that the workspace holds");
  bind(subcommand(runs, "list", "list them", "runs list"), "runs.list", runsText);
  bind(byId(runs, "show", "show what made one, with its exact prompt"), "runs.show", (run) =>
    JSON.stringify(run, null, 2),
  );
  bind(
    subcommand(
      runs,
      "import <folder>",
      "copy in per-order score files, a whole tree of them, or a dataset of typed decisions",
      "runs import tickets-dataset",
    ),
    "runs.import",
    runsText,
  );
  bind(
    byId(runs, "export", "write one as its command did", " --out tickets-dataset --format parquet")
      .requiredOption("--out <path>", "a dataset's folder, or the prefix of per-order files")
      .option("--format <name>", "of a dataset: jsonl or parquet", "jsonl"),
    "runs.export",
    () => "Exported.",
  );
  bind(
    byId(runs, "calibrate", "fit one on its validation rows, or a random half, and report on the rest"),
    "runs.calibration",
    calibrationText,
  );
  bind(
    subcommand(
      runs,
      "compare",
      "measure several on their shared rows, and pair the first with each other",
      "runs compare 1 2",
    ).argument("<ids...>", 'see "credence runs list"', (id, earlier: number[] = []) => [...earlier, toNumber(id)]),
    "runs.compare",
    ({ report }) => reportText(report),
  );
  bind(byId(runs, "remove", "delete one with its scores"), "runs.remove", ({ name }) => `Removed ${name}.`);

  addQuestionCommands(program);

  const embeddings = program.command("embeddings").description("the texts' vectors that the workspace keeps");
  bind(
    subcommand(embeddings, "clear", "delete them all; they are made again when needed", "embeddings clear"),
    "embeddings.clear",
    ({ removed }) => `Removed ${counted(removed, "embedding")}.`,
  );

  const jobs = program.command("jobs").description("long work, whichever process runs it");
  bind(subcommand(jobs, "list", "list them, with their progress", "jobs list"), "jobs.list", (output) =>
    listText(
      "jobs",
      ["id", "kind", "state", "detail"],
      output.jobs.map(({ id, kind, state, detail }) => [id, kind, state, detail]),
    ),
  );
  bind(byId(jobs, "cancel", "stop one after the batch in hand"), "jobs.cancel", ({ id, state }) =>
    state === "running" ? `Job ${id} will stop.` : `Job ${id} is not running.`,
  );
}
