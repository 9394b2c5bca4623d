import { InvalidArgumentError, type Command } from "commander";
import type { Context } from "../../api/handler.ts";
import type { HandlerName, Input, Output } from "../../api/index.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { defaultWorkspace, userPath } from "../../common/paths.ts";
import type { TaskName } from "../../workflows/threads/tasks.ts";
import { interruptSignal } from "./interrupt.ts";
import { printable, terminalReporter } from "./terminal.ts";

export interface Session {
  context: Context;
  json: boolean;
  /** The command's own options and arguments, by name. */
  input: Record<string, unknown>;
  /** Writes the result: as JSON with --json, else as text. */
  print: (output: unknown, text: () => string) => void;
}

export function subcommand(parent: Command, usage: string, description: string, example: string): Command {
  return parent.command(usage).description(description).addHelpText("after", `\nExample:\n  credence ${example}`);
}

export function withSession(command: Command, action: (session: Session) => Promise<void>): void {
  command.action(async () => {
    const { workspace, json = false } = command.optsWithGlobals<{ workspace?: string; json?: boolean }>();
    const signal = interruptSignal();
    const { clear, ...reporter } = terminalReporter(signal);
    const named = command.registeredArguments.map((argument, index): [string, unknown] => [
      argument.name(),
      command.processedArgs[index],
    ]);
    await action({
      context: { ...reporter, signal, workspace: workspace === undefined ? defaultWorkspace() : userPath(workspace) },
      json,
      input: { ...command.opts(), ...Object.fromEntries(named) },
      print: (output, text) => {
        clear();
        process.stdout.write(`${json ? JSON.stringify(output ?? {}) : printable(text())}\n`);
      },
    }).finally(clear);
  });
}

/** Commands that load no model, and so spend most of a small job on starting. */
const ONLY_TASKS: Partial<Record<HandlerName, TaskName>> = {
  calibrate: "calibrateFolder",
  gmm: "gmm",
  abstain: "abstain",
  "datasets.import": "importDataset",
};

/** Passes a command's options and arguments to a handler, whose schema checks them. */
export function bind<Name extends HandlerName>(
  command: Command,
  name: Name,
  toText: (output: Output<Name>) => string,
): void {
  withSession(command, async ({ context, input, print }) => {
    if (!name.endsWith(".list")) (await import("../../workflows/threads/pool.ts")).warmThread(ONLY_TASKS[name]);
    const { call } = await import("../../api/index.ts");
    const output = await call(name, input as Input<Name>, context);
    print(output, () => toText(output));
  });
}

export function toNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function toList(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function encoderOption(command: Command): Command {
  return command.option(
    "--encoder <model>",
    `an ONNX sentence encoder's repository or folder (default: ${DEFAULTS.encoder})`,
  );
}

export function seedOption(command: Command): Command {
  return command.option("--seed <n>", "seed of whatever is drawn at random", toNumber, DEFAULTS.seed);
}

export function readingOptions(command: Command): Command {
  return command
    .option(
      "--text <columns>",
      "the column of texts, or several as in premise,hypothesis (default: found by name or content)",
    )
    .option("--label <column>", "the column of labels (default: found by name or content)")
    .option("--encoding <name>", "the files' text encoding (default: detected)")
    .option("--sheet <name>", "the sheet of a workbook that has several");
}

export const QUANT_HELP = "Q4_0, Q8_0 or F16 for safetensors; any that a GGUF repository has (default: 4 bits)";

export const MODEL_HELP =
  "a Hugging Face repository, .gguf file, folder, or the URL of an engine or decision model; join several URLs with commas";
export const KEY_HELP = `the environment variable with that server's key (default: ${DEFAULTS.keyEnv})`;

export function teacherOptions(
  command: Command,
  fallback = 'see "credence doctor"',
  context: number = DEFAULTS.maxContext,
): Command {
  command.option("--model <model>", `${MODEL_HELP} (default: ${fallback})`).option("--key-env <name>", KEY_HELP);
  return scoringOptions(command, context);
}

export function scoringOptions(command: Command, context: number = DEFAULTS.maxContext): Command {
  return command
    .option(
      "--concurrency <n>",
      `requests at once to each URL (default: what keeps an engine full, else ${DEFAULTS.concurrency})`,
      toNumber,
    )
    .option("--timeout <seconds>", `for each of those (default: ${DEFAULTS.timeout})`, toNumber)
    .option("--quant <name>", QUANT_HELP)
    .option("--prefill <words>", "what opens the answer: auto, none, or the words themselves", DEFAULTS.prefill)
    .option(
      "--kv-budget <GB>",
      `memory for the attention cache (default: ${DEFAULTS.cpuKvBudgetGb}; on a GPU, half of what is free)`,
      toNumber,
    )
    .option("--context <tokens>", `the longest prompt; longer texts are cut (default: ${context})`, toNumber);
}

/** A subcommand that acts on one stored thing. */
export function byId(parent: Command, verb: string, description: string, flags = ""): Command {
  return subcommand(parent, verb, description, `${parent.name()} ${verb} 1${flags}`).argument(
    "<id>",
    `see "credence ${parent.name()} list"`,
    toNumber,
  );
}
