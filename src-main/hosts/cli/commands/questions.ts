import type { Command } from "commander";
import type { Output } from "../../../api/index.ts";
import { staysFor } from "../../../../src-shared/wording.ts";
import { bind, subcommand } from "../command.ts";
import { listText, textTable } from "../terminal.ts";

function questionText({ name, version, instruction, options, none }: Output<"questions.show">): string {
  const rows = options.map((option) => [
    option.name,
    option.rows,
    option.description || (option.name === none ? "(no other fits)" : ""),
  ]);
  return [
    `${name}, version ${version}`,
    instruction ?? [],
    textTable({ head: ["class", "labels", "description"], rows }),
  ]
    .flat()
    .join("\n");
}

export function addQuestionCommands(program: Command): void {
  const questions = program.command("questions").description("what labels answer: an instruction and its classes");
  const about = (verb: string, description: string, example = "") =>
    subcommand(questions, verb, description, `questions ${verb} intents${example}`).argument(
      "<question>",
      'see "credence questions list"',
    );

  bind(subcommand(questions, "list", "list them", "questions list"), "questions.list", (output) =>
    listText(
      "questions",
      ["name", "options", "instruction"],
      output.questions.map(({ name, optionCount, instruction }) => [name, optionCount, instruction ?? "–"]),
    ),
  );
  bind(about("show", "print one's classes, and how many labels each has"), "questions.show", questionText);
  bind(
    about("add", "add a class, or describe one; this ends a promise", " refund")
      .argument("<class>", "its name")
      .option("--description <words>", "what it means"),
    "questions.add",
    questionText,
  );
  bind(
    about("rename", "rename a class; its labels follow", " billing invoices")
      .argument("<from>", "its name")
      .argument("<to>", "its new name"),
    "questions.rename",
    questionText,
  );
  bind(
    about("merge", "merge one class into another", " refund billing")
      .argument("<from>", "the class that goes")
      .argument("<into>", "the class that takes its labels"),
    "questions.merge",
    questionText,
  );
  bind(
    about("edit", "change one's name or wording", " --name topics")
      .option("--name <name>", "its new name")
      .option("--instruction <question>", "the question in words; changing it ends a promise")
      .option("--none <label>", "the label for a text that no class fits"),
    "questions.edit",
    questionText,
  );
  bind(about("remove", "take one off the list; its labels stay"), "questions.remove", ({ name, dependents }) =>
    `Removed ${name}. ${staysFor("Its classes and labels stay", dependents)}`.trim(),
  );
  bind(about("restore", "put a removed one back on the list"), "questions.restore", questionText);
}
