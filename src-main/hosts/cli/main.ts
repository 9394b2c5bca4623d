import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { toFailure } from "../../common/errors.ts";
import { addDecisionCommands } from "./commands/decisions.ts";
import { addLabellingCommands } from "./commands/labelling.ts";
import { addMachineCommands } from "./commands/machine.ts";
import { addOpenCommand } from "./commands/open.ts";
import { addOrderCommands } from "./commands/orders.ts";
import { addServeCommand } from "./commands/serve.ts";
import { addStoredCommands } from "./commands/stored.ts";
import { addWorthCommands } from "./commands/worth.ts";
import { printable } from "./terminal.ts";

const EXIT_CODES = { input: 2, other: 1, cancelled: 1 };

const program = new Command("credence")
  .description(manifest.description)
  .version(manifest.version)
  .option("--workspace <file>", "the SQLite file to work in (default: one in your data folder)")
  .option("--json", "print one JSON document")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

addOpenCommand(program);
addLabellingCommands(program);
addDecisionCommands(program);
addOrderCommands(program);
addWorthCommands(program);
addServeCommand(program);
addStoredCommands(program);
addMachineCommands(program);

// A reader that stops early, as `head` does, is no fault.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.input;
  } else {
    const { kind, message } = toFailure(error);
    console.error(printable(message));
    process.exitCode = EXIT_CODES[kind];
  }
}
