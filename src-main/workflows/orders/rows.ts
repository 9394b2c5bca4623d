import { zScores } from "../../analysis/mixture/fit.ts";
import { ordersDisagree } from "../../analysis/orders/bias.ts";
import { mixtureInput } from "../../analysis/orders/estimate.ts";
import { NO_GOLD } from "../../analysis/orders/order-scores.ts";
import type { AbstentionMethod, AnswerMethod } from "../../analysis/orders/methods.ts";
import type { Reporter } from "../../common/progress.ts";
import { argMax, range } from "../../numerics/vectors.ts";
import { readRunRows } from "../../store/run-rows.ts";
import { getRun } from "../../store/runs.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { studyOf, type OrderStudy, type StudySetup } from "./study.ts";
import { pageOf, pageRange } from "../page.ts";
import { pooledAnswer } from "../runs/pooled.ts";

/** The rows behind a bar, bin, cell or point. */
export type Selection =
  | { kind: "all" }
  | { kind: "unstable" }
  | { kind: "wrong under order"; order: number }
  | { kind: "picked at position"; order: number; position: number }
  | { kind: "wrong by method"; method: AnswerMethod }
  | { kind: "confusion"; method: AnswerMethod; gold: number; answer: number }
  | { kind: "declined"; method: AbstentionMethod; order: number; threshold: number }
  | { kind: "z between"; option: number; dimension: number; from: number; to: number }
  | { kind: "estimation row"; row: number };

export interface RowView {
  position: number;
  text: string;
  gold: string | null;
  answer: string;
  probability: number;
  /** Each answer that some order gave, with how many did. */
  votes: [answer: string, orders: number][];
}

function applicationRows({ application: data, predictions, abstention }: OrderStudy, selection: Selection): number[] {
  const where = (holds: (row: number) => boolean) => range(data.rows).filter(holds);
  const isWrong = (row: number, answer: number | undefined) => data.gold[row] !== NO_GOLD && answer !== data.gold[row];
  switch (selection.kind) {
    case "wrong under order":
      return where((row) => isWrong(row, data.winner(row, selection.order)));
    case "picked at position":
      return where((row) => data.orders[selection.order][data.winner(row, selection.order)] === selection.position);
    case "wrong by method":
      return where((row) => isWrong(row, predictions.answers.get(selection.method)?.[row]));
    case "confusion":
      return where(
        (row) =>
          data.gold[row] === selection.gold && predictions.answers.get(selection.method)?.[row] === selection.answer,
      );
    case "declined":
      return abstention.declinedRows(selection.method, selection.order, selection.threshold);
    default:
      return where((row) => ordersDisagree(data, row));
  }
}

/** The run that holds the selected rows, and their positions in it. */
function locate(study: OrderStudy, setup: StudySetup, selection: Selection): [id: number, positions: number[]] {
  const { estimation, application } = study.positions;
  const estimationId = setup.estimationId ?? setup.id;
  if (selection.kind === "estimation row") return [estimationId, estimation.slice(selection.row, selection.row + 1)];
  if (selection.kind !== "z between")
    return [setup.id, applicationRows(study, selection).map((row) => application[row])];
  const z = zScores(mixtureInput(study.estimation, setup.scenario, selection.option))[selection.dimension];
  return [estimationId, estimation.filter((_, row) => z[row] >= selection.from && z[row] < selection.to)];
}

export function orderRows(
  { setup, selection, page }: { setup: StudySetup; selection: Selection; page: number },
  reporter: Reporter,
): Promise<{ total: number; pageSize: number; rows: RowView[] }> {
  return withWorkspace(setup.workspace, async (workspace) => {
    const [id, positions] =
      selection.kind === "all"
        ? [setup.id, range(getRun(workspace, setup.id).rows)]
        : locate(await studyOf(setup, reporter), setup, selection);
    const rows = positions
      .slice(...pageRange(page))
      .flatMap((position) => readRunRows(workspace, id, position, position + 1));
    const views = rows.map((row): RowView => {
      const { position, text, gold, options, scores } = row;
      const { answer, probabilities } = pooledAnswer(row);
      const winners = Map.groupBy(
        scores.flatMap((score) => (score ? argMax(score.logprobs) : [])),
        (winner) => winner,
      );
      const votes = [...winners]
        .map(([winner, orders]): [string, number] => [options[winner], orders.length])
        .sort((first, second) => second[1] - first[1]);
      return {
        position,
        text,
        gold: gold === null ? null : options[gold],
        answer: options[answer],
        probability: probabilities[answer],
        votes,
      };
    });
    return pageOf(views, positions.length);
  });
}
