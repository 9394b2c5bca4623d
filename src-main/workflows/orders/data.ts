import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { NO_GOLD, OrderScores } from "../../analysis/orders/order-scores.ts";
import { isLatinSquare, suffixOf, type Order } from "../../analysis/orders/order.ts";
import { checkSameOptions } from "../../analysis/orders/scenario.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { findOrders } from "../../formats/orders/find-score-files.ts";
import { ordersFromFlags, type OrderFlags } from "../../formats/orders/order-list.ts";
import { readScoreFiles, scoreFile } from "../../formats/orders/score-files.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { range } from "../../numerics/vectors.ts";
import { runRows } from "../../store/run-rows.ts";
import { getRun, type Run } from "../../store/runs.ts";
import type { Workspace } from "../../store/workspace.ts";
import { withHelpers } from "../threads/helpers.ts";

/** Where the scores to estimate on and to apply to are: at a path prefix, or in a stored run. */
export interface OrderSources extends OrderFlags {
  workspace: string;
  estimationDataPath?: string;
  estimationRun?: number;
  applicationDataPath?: string;
  applicationRun?: number;
  /** Estimate on a random half of the application rows, and apply to the other. */
  halves?: boolean;
}

type Role = "estimation" | "application";

export interface OrderData {
  orders: Order[];
  estimation: OrderScores | undefined;
  application: OrderScores | undefined;
  /** The same rows serve as both. */
  inSample: boolean;
  /** The files that were read, which no output may replace. */
  files: string[];
}

/** Stands for the options that a row with fewer than the others lacks. */
const NO_SUCH_OPTION = -100;

/** Typed decisions have one order each, of as many options as the longest row. */
function ordersOfRun(workspace: Workspace, { id, provenance }: Run): { orders: Order[]; options?: string[] } {
  return (
    provenance.design ?? {
      orders: [range(runRows(workspace, id).reduce((most, { options }) => Math.max(most, options.length), 0))],
    }
  );
}

export function runScores(workspace: Workspace, id: number, wanted?: Order[]): OrderScores {
  const run = getRun(workspace, id);
  const { orders: stored, options } = ordersOfRun(workspace, run);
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
      table
        .row(position * orders.length + order)
        .fill(NO_SUCH_OPTION)
        .set(score.logprobs);
    });
  }
  return new OrderScores(orders, table, gold, options);
}

export function halves(data: OrderScores): Record<Role, OrderScores> & { positions: Record<Role, number[]> } {
  if (data.rows < 2) throw new InputError("One row cannot be both fitted on and reported. Score more rows.");
  const rows = shuffled(range(data.rows), createRandom(DEFAULTS.seed, "halves"));
  const [estimation, application] = [rows.splice(0, rows.length >> 1), rows].map((half) =>
    half.sort((first, second) => first - second),
  );
  return {
    estimation: data.subset(estimation),
    application: data.subset(application),
    positions: { estimation, application },
  };
}

/** Identifies the rows by their first order's scores. */
export function digestOf({ scores, rows, orders, optionCount }: OrderScores): string {
  const { values } = Matrix.from(rows, optionCount, (row, option) => scores.at(row * orders.length, option));
  return hash("sha256", values).slice(0, 16);
}

/** The fuller of the sets of orders at these prefixes, so that a file which only one lacks is reported as missing. */
async function ordersAt(prefixes: string[], reporter: Reporter): Promise<Order[]> {
  const [orders] = (await Promise.all(prefixes.map(findOrders))).sort((first, second) => second.length - first.length);
  const everyOrder = orders[0].reduce((count, _, index) => count * (index + 1), 1);
  if (orders.length !== everyOrder && !isLatinSquare(orders)) {
    reporter.note(
      `Found only the orders ${orders.map(suffixOf).join(";")}, which are neither all permutations nor all cyclic shifts.`,
    );
  }
  return orders;
}

/** A stored run's orders, or else those that are found on disk. */
async function ordersOf(sources: OrderSources, reporter: Reporter): Promise<Order[]> {
  const run = sources.estimationRun ?? sources.applicationRun;
  if (run !== undefined)
    return inWorkspace(sources, (workspace) => ordersOfRun(workspace, getRun(workspace, run)).orders);
  const prefixes = [sources.estimationDataPath ?? [], sources.applicationDataPath ?? []].flat();
  if (prefixes.length > 0) return ordersAt(prefixes, reporter);
  throw new InputError("Give the scores: --estimation-data-path or --application-data-path, or a stored run.");
}

/** SQLite is loaded only for a stored run, which keeps small commands on files quick. */
async function inWorkspace<T>({ workspace }: OrderSources, read: (workspace: Workspace) => T): Promise<T> {
  return (await import("../../store/workspace.ts")).withWorkspace(workspace, read);
}

/** Reading less than this is quicker than starting a thread to do it. */
const BYTES_FOR_A_THREAD = 2e6;

export async function loadOrderData(sources: OrderSources, reporter: Reporter): Promise<OrderData> {
  const orders = (await ordersFromFlags(sources)) ?? (await ordersOf(sources, reporter));
  const files = [sources.workspace, sources.allOrdersCsv ?? []].flat();
  const [estimation, application] = await withHelpers((help) => {
    const loads = (["estimation", "application"] as const).map(async (role) => {
      const [prefix, run] = [sources[`${role}DataPath`], sources[`${role}Run`]];
      if (prefix !== undefined && run !== undefined)
        throw new InputError(`Give --${role}-data-path or --${role}-run, not both.`);
      if (run !== undefined) return inWorkspace(sources, (workspace) => runScores(workspace, run, orders));
      if (prefix === undefined) return undefined;
      files.push(...orders.map((order) => scoreFile(prefix, order)));
      const bytes = orders.length * (statSync(scoreFile(prefix, orders[0]), { throwIfNoEntry: false })?.size ?? 0);
      if (role === "estimation" || bytes < BYTES_FOR_A_THREAD) return readScoreFiles(prefix, orders, reporter);
      const { values, gold, knownNames } = await help("readScores", { prefix, orders });
      return new OrderScores(
        orders,
        new Matrix(gold.length * orders.length, orders[0].length, values),
        gold,
        knownNames,
      );
    });
    return Promise.all(loads);
  });
  if (sources.halves) {
    if (estimation || !application)
      throw new InputError("--halves divides the application data. Give that, and no estimation data.");
    return { orders, ...halves(application), files, inSample: false };
  }
  checkSameOptions(estimation?.knownNames ?? [], application);
  const inSample = Boolean(estimation && application && digestOf(estimation) === digestOf(application));
  return { orders, estimation, application, files, inSample };
}

/** The request as argparse would name it. */
export function configOf(request: object): Record<string, unknown> {
  const entries = Object.entries(request).filter(([name]) => name !== "workspace");
  return Object.fromEntries(
    entries.map(([name, value]) => [name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`), value]),
  );
}
