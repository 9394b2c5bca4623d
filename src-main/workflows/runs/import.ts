import { basename, dirname, relative, sep } from "node:path";
import { NO_GOLD } from "../../analysis/orders/order-scores.ts";
import { likelyScenario } from "../../analysis/orders/scenario.ts";
import { digest, digestFiles } from "../../common/digest.ts";
import type { Reporter } from "../../common/progress.ts";
import { findOrders, findPrefixes } from "../../formats/orders/find-score-files.ts";
import { readScoreFiles, scoreFile } from "../../formats/orders/score-files.ts";
import type { Fields } from "../../formats/tables/table.ts";
import { range } from "../../numerics/vectors.ts";
import type { Run } from "../../store/runs.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { importDecisions } from "../decisions/import.ts";
import { importRunWithRows } from "./stored.ts";

/** "RTE/LLM results/GLM4/test_results_" becomes "RTE GLM4 test". */
function nameOf(prefix: string, folder: string): string {
  const inLayout = /[^\\/]+[\\/]LLM results[\\/].*/.exec(prefix)?.[0];
  const parts = (inLayout ?? relative(dirname(folder), prefix)).split(sep).filter((part) => part !== "LLM results");
  return parts.join(" ").replace(/[_-]*(results)?[_-]*$/, "") || basename(folder);
}

async function importPrefix(workspace: Workspace, prefix: string, name: string, reporter: Reporter): Promise<Run> {
  const orders = await findOrders(prefix);
  const records: Fields[] = [];
  const data = await readScoreFiles(prefix, orders, reporter, (fields) =>
    records.push({ ...fields, scores: undefined }),
  );
  const { optionCount, gold } = data;
  const scenario = likelyScenario(data);
  const isMcq = scenario === "mcq";
  const options = isMcq ? range(optionCount).map((option) => `option ${option + 1}`) : data.names;
  const rows = records.values().map((fields, row) => ({
    source: name,
    split: null,
    type: "choice" as const,
    gold: gold[row] === NO_GOLD ? null : gold[row],
    options,
    instruction: "",
    text: [fields.text, fields.question, fields.sentence].find((text) => typeof text === "string") ?? "",
    fields,
    scores: orders.map((_, order) => ({
      logprobs: Array.from(data.scores.row(row * orders.length + order)),
      keptLength: null,
    })),
  }));
  const files = orders.map((order) => scoreFile(prefix, order));
  const design = {
    scenario,
    orders,
    options: data.knownNames.length > 0 ? Array.from(data.knownNames, (known) => known ?? "") : undefined,
    adaptive: false,
  };
  const key = digest("imported orders", name, orders, await digestFiles(files));
  return importRunWithRows(
    workspace,
    key,
    { kind: "orders", name, provenance: { design, origins: files, settings: {} } },
    rows,
    reporter,
  );
}

/** Imports every set of per-order files under a folder or, where there is none, the folder as a dataset of typed decisions. */
export async function importRuns(
  request: { workspace: string; folder: string },
  reporter: Reporter,
): Promise<{ runs: Run[] }> {
  const prefixes = await findPrefixes(request.folder);
  if (prefixes.length === 0) return { runs: [await importDecisions(request, reporter)] };
  return withWorkspace(request.workspace, async (workspace) => {
    const runs: Run[] = [];
    for (const prefix of prefixes)
      runs.push(await importPrefix(workspace, prefix, nameOf(prefix, request.folder), reporter));
    return { runs };
  });
}
