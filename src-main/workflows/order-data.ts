import { hash } from "node:crypto";
import { NO_GOLD, OrderScores } from "../analysis/orders/order-scores.ts";
import { suffixOf, type Order } from "../analysis/orders/order.ts";
import { InputError } from "../common/errors.ts";
import type { Reporter } from "../common/progress.ts";
import { findOrders } from "../formats/orders/find-score-files.ts";
import { ordersFromFlags, type OrderFlags } from "../formats/orders/order-list.ts";
import { readScoreFiles, scoreFile } from "../formats/orders/score-files.ts";
import { Matrix } from "../numerics/matrix.ts";
import { runRows } from "../store/run-rows.ts";
import { designOf, getRun } from "../store/runs.ts";
import type { Workspace } from "../store/workspace.ts";

/** Where the scores to estimate on and to apply to are: at a path prefix, or in a stored run. */
export interface OrderSources extends OrderFlags {
  workspace: string;
  estimationDataPath?: string;
  estimationRun?: number;
  applicationDataPath?: string;
  applicationRun?: number;
}

export interface OrderData {
  orders: Order[];
  estimation: OrderScores | undefined;
  application: OrderScores | undefined;
  /** The same rows serve as both. */
  inSample: boolean;
  /** The files that were read, which no output may replace. */
  files: string[];
}

export function runScores(workspace: Workspace, id: number, wanted?: Order[]): OrderScores {
  const run = getRun(workspace, id);
  const { orders: stored, options } = designOf(run);
  const orders = wanted ?? stored;
  const indexes = orders.map((order) => stored.findIndex((other) => suffixOf(other) === suffixOf(order)));
  if (indexes.includes(-1))
    throw new InputError(
      `Run ${id} has no order ${suffixOf(orders[indexes.indexOf(-1)])}. Its orders are ${stored.map(suffixOf).join(";")}.`,
    );
  const table = new Matrix(run.rows * orders.length, orders[0].length);
  const gold = new Int32Array(run.rows);
  for (const { position, scores, gold: answer } of runRows(workspace, id)) {
    gold[position] = answer ?? NO_GOLD;
    indexes.forEach((index, order) => {
      const score = scores[index];
      if (!score) {
        const cause = run.finishedAt
          ? "It was scored adaptively: score it again without --adaptive, which adds only what is missing."
          : "Let its scoring finish.";
        throw new InputError(
          `Run ${id} lacks order ${suffixOf(orders[order])} for row ${position + 1}, and this analysis needs every order. ${cause}`,
        );
      }
      table.values.set(score.logprobs, (position * orders.length + order) * table.width);
    });
  }
  return new OrderScores(orders, table, gold, options);
}

/** Identifies the rows by their first order's scores. */
export function digestOf({ scores, rows, orders, optionCount }: OrderScores): string {
  const { values } = Matrix.from(rows, optionCount, (row, option) => scores.at(row * orders.length, option));
  return hash("sha256", values).slice(0, 16);
}

export async function loadOrderData(sources: OrderSources, reporter: Reporter): Promise<OrderData> {
  let orders = await ordersFromFlags(sources);
  const files: string[] = sources.allOrdersCsv === undefined ? [] : [sources.allOrdersCsv];
  const load = async (role: string, prefix: string | undefined, run: number | undefined) => {
    if (prefix !== undefined && run !== undefined)
      throw new InputError(`Give --${role}-data-path or --${role}-run, not both.`);
    if (run !== undefined) {
      // SQLite is loaded only for a stored run, which keeps small commands on files quick.
      const { withWorkspace } = await import("../store/workspace.ts");
      const data = await withWorkspace(sources.workspace, (workspace) => runScores(workspace, run, orders));
      orders = data.orders;
      return data;
    }
    if (prefix === undefined) return undefined;
    orders ??= await findOrders(prefix);
    files.push(...orders.map((order) => scoreFile(prefix, order)));
    return readScoreFiles(prefix, orders, reporter);
  };
  const estimation = await load("estimation", sources.estimationDataPath, sources.estimationRun);
  const application = await load("application", sources.applicationDataPath, sources.applicationRun);
  if (!orders || !(estimation ?? application))
    throw new InputError("Give the scores: --estimation-data-path or --application-data-path, or a stored run.");
  return {
    orders,
    estimation,
    application,
    files,
    inSample: Boolean(estimation && application && digestOf(estimation) === digestOf(application)),
  };
}
