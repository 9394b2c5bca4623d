import { rm } from "node:fs/promises";
import { shownIn, suffixOf } from "../../analysis/orders/order.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { answersFile, earlierOutputs } from "../../formats/orders/output-files.ts";
import { scoreFile } from "../../formats/orders/score-files.ts";
import type { Fields } from "../../formats/tables/table.ts";
import { writeLines, writeWhole, type FileWriter } from "../../formats/whole-files.ts";
import { letterMass } from "../../scoring/letters.ts";
import { rowReader } from "../../store/dataset-rows.ts";
import { runRows, type ScoredRow } from "../../store/run-rows.ts";
import { designOf, getRun, isReadByLetters, runInputs, type OrderDesign, type Run } from "../../store/runs.ts";
import { summariseScores } from "../../store/scores.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { pooledAnswer } from "../runs/pooled.ts";

export interface OrderExport {
  files: string[];
  orders: string[];
  rows: number;
  /** Fewer than rows × orders where the scoring was adaptive. */
  evaluations: number;
  cutRows: number;
  backends: string[];
  /** Of the pooled answers, on the rows that have a gold label. */
  accuracy: number | null;
}

function orderRecord(
  { gold, options, scores }: ScoredRow,
  fields: Fields,
  { orders, scenario }: OrderDesign,
  index: number,
): Fields {
  const [order, score] = [orders[index], scores[index]];
  const label = gold === null ? null : order[gold];
  return {
    ...fields,
    // Readers of this format take `answer` for the index too.
    ...(scenario === "mcq" && "answer" in fields && { answer: label }),
    label,
    label_text: gold === null ? null : options[gold],
    scores: score ? shownIn(order).map((option) => score.logprobs[option]) : null,
  };
}

function answerRecord(row: ScoredRow, fields: Fields): Fields {
  const { answer, probabilities, ordersUsed } = pooledAnswer(row);
  return {
    ...fields,
    predicted: row.options[answer],
    pooled_probabilities: probabilities,
    orders_used: ordersUsed,
  };
}

async function writeOrderFiles(workspace: Workspace, run: Run, out: string): Promise<string[]> {
  const design = designOf(run);
  const { orders, adaptive } = design;
  const readers = new Map(
    runInputs(workspace, run.id).map(({ datasetId }) => [datasetId, rowReader(workspace, datasetId)]),
  );
  const fieldsOf = ({ datasetId, datasetRow }: ScoredRow) => readers.get(datasetId)?.(datasetRow).fields ?? {};
  const writer =
    (toRecord: (row: ScoredRow, fields: Fields) => Fields, order?: number): FileWriter =>
    (draft) =>
      writeLines(
        draft,
        runRows(workspace, run.id, order).map((row) =>
          JSON.stringify({ ...toRecord(row, fieldsOf(row)), option_names: design.options ?? null }),
        ),
      );
  const files = orders.map((order, index): [string, FileWriter] => [
    scoreFile(out, order),
    writer((row, fields) => orderRecord(row, fields, design, index), index),
  ]);
  if (adaptive) files.push([answersFile(out), writer(answerRecord)]);
  const paths = files.map(([file]) => file);
  const earlier = await earlierOutputs(out, run.provenance.origins);
  await writeWhole(files);
  // Left in place, an earlier scoring's other orders would be read as part of this one.
  await Promise.all(earlier.filter((file) => !paths.includes(file)).map((file) => rm(file)));

  return paths;
}

export function exportOrders(
  { workspace: path, id, out }: { workspace: string; id: number; out?: string },
  reporter: Reporter,
): Promise<OrderExport> {
  return withWorkspace(path, async (workspace) => {
    const run = getRun(workspace, id);
    if (!run.finishedAt) throw new InputError(`Run ${id} is not finished. Start its scoring again to resume it.`);
    const { orders } = designOf(run);
    const paths = out === undefined ? [] : await writeOrderFiles(workspace, run, out);

    let labelled = 0,
      right = 0,
      faint = 0;
    for (const row of runRows(workspace, id)) {
      labelled += Number(row.gold !== null);
      right += Number(pooledAnswer(row).answer === row.gold);
      faint += Number(row.scores.some((score) => score && letterMass(score.logprobs) < DEFAULTS.minLetterMass));
    }
    if (faint > 0 && isReadByLetters(run))
      reporter.note(
        `In ${faint} of ${run.rows} rows, the letters held under ${DEFAULTS.minLetterMass} of the probability. Try another --prefill.`,
      );
    const { scores: evaluations, cutRows, backends } = summariseScores(workspace, id);
    return {
      files: paths,
      orders: orders.map(suffixOf),
      rows: run.rows,
      evaluations,
      cutRows,
      backends,
      accuracy: labelled > 0 ? right / labelled : null,
    };
  });
}
