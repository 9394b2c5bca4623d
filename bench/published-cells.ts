import { existsSync, globSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { packageRoot } from "../src-main/common/paths.ts";
import { SILENT } from "../src-main/common/progress.ts";
import { gmm, type GmmRequest, type GmmResult } from "../src-main/workflows/orders/gmm.ts";

/** The paper's scores and results, which have no licence and so are not part of this project. */
const PUBLISHED = process.env.CREDENCE_PUBLISHED ?? join(packageRoot, "..", "shared", "data", "option-orders");

export interface Cell {
  name: string;
  /** The published result. */
  path: string;
  /** Fitted on MMLU with censoring, and applied without. */
  isTransfer: boolean;
  request: GmmRequest & { estimationDataPath: string; applicationDataPath: string };
}

export function publishedCells(): Cell[] {
  const files = existsSync(PUBLISHED) ? globSync("*/calibrated*/*/*results.json", { cwd: PUBLISHED }).sort() : [];
  return files.map((file) => {
    const [dataset, kind, model, name] = file.split(sep);
    const isTransfer = kind.includes("transfer");
    const prefix = (of: string, split: string) => join(PUBLISHED, of, "LLM results", model, `${split}_results_`);
    const request = {
      workspace: join(tmpdir(), "unused.sqlite"),
      scenario: name.startsWith("single") ? ("mcq" as const) : ("classification" as const),
      estimationDataPath: prefix(isTransfer ? "MMLU" : dataset, "train"),
      applicationDataPath: prefix(dataset, "test"),
      useCensor: true,
      censorRatio: DEFAULTS.censorRatio,
      steps: DEFAULTS.mixtureSteps,
      untilConverged: false,
      balanced: false,
      labels: DEFAULTS.supervisedLabels,
      seed: DEFAULTS.seed,
    };
    return { name: `${dataset} ${model}`, path: join(PUBLISHED, file), isTransfer, request };
  });
}

/** Runs a cell as the paper did. */
export async function runCell({ isTransfer, request }: Cell, scratch: string): Promise<GmmResult> {
  const resultPath = join(scratch, "gmm.json");
  if (!isTransfer) return gmm({ ...request, resultPath }, SILENT);
  const params = join(scratch, "params.json");
  await gmm({ ...request, applicationDataPath: undefined, saveParamsPath: params }, SILENT);
  return gmm(
    { ...request, estimationDataPath: undefined, useCensor: false, savedParamsPath: params, resultPath },
    SILENT,
  );
}

/** The named cells, or all of them. */
export function requireCells(...names: string[]): Cell[] {
  const cells = publishedCells();
  const chosen = names.length > 0 ? names.flatMap((name) => cells.filter((cell) => cell.name === name)) : cells;
  if (chosen.length < Math.max(1, names.length))
    throw new Error("Set CREDENCE_PUBLISHED to the folder of the paper's scores and results.");
  return chosen;
}
