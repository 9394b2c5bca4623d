import type { Command } from "commander";
import type { Output } from "../../../api/index.ts";
import { byteSize, counted } from "../../../../src-shared/wording.ts";
import { bind, QUANT_HELP, subcommand } from "../command.ts";
import { textTable } from "../terminal.ts";

function modelsText({ models }: Pick<Output<"doctor">, "models">): string {
  if (models.length === 0) return 'No models yet. Get the default one with "credence models pull".';
  return textTable({
    head: ["model", "quant", "size", "path"],
    rows: models.map(({ name, quant, bytes, path }) => [name, quant, byteSize(bytes), path]),
  });
}

function doctorText(found: Output<"doctor">): string {
  const { backend, workspace } = found;
  return [
    `Node             ${found.node}`,
    `Backend          ${backend.label}, llama.cpp ${backend.llamaCpp}`,
    `GPU              ${backend.name === "cpu" ? "none in use" : `${byteSize(backend.vramBytes)} of memory`}`,
    `Memory           ${byteSize(found.freeMemoryBytes)} free of ${byteSize(backend.ramBytes)}`,
    `Default teacher  ${found.defaultTeacher}`,
    `Workspace        ${workspace.path}: ${workspace.summary}`,
    `Models folder    ${found.modelsFolder}\n`,
    modelsText(found),
  ].join("\n");
}

export function addMachineCommands(program: Command): void {
  const example = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
  const models = program.command("models").description("download, convert, list and remove models");
  bind(subcommand(models, "list", "list the installed models", "models list"), "models.list", modelsText);
  bind(
    subcommand(
      models,
      "pull [model]",
      "download or convert a model (default: this machine's teacher)",
      `models pull ${example} --quant Q8_0`,
    ).option("--quant <name>", QUANT_HELP),
    "models.pull",
    ({ path }) => path,
  );
  bind(
    subcommand(models, "remove <model>", "delete a downloaded or converted model", `models remove ${example}`).option(
      "--quant <name>",
      "only this quantisation",
    ),
    "models.remove",
    ({ removed }) =>
      removed.length > 0 ? `Removed ${counted(removed.length, "model")}.` : "Removed an unfinished download.",
  );
  bind(
    subcommand(program, "doctor", "show the backend, memory, models and workspace health", "doctor"),
    "doctor",
    doctorText,
  );
}
