import { join } from "node:path";
import { answersOf } from "../src-main/analysis/classifier/answers.ts";
import { batchSize, informativeRows } from "../src-main/analysis/classifier/informative.ts";
import { neighbourGraphOf, type NeighbourGraph } from "../src-main/analysis/classifier/neighbour-graph.ts";
import { fitPredictor, predictLogits, type Fit } from "../src-main/analysis/classifier/predictor.ts";
import { LabelSet, readableLabel } from "../src-main/analysis/labels.ts";
import type { Evidence } from "../src-main/analysis/audit/forecast.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { SILENT } from "../src-main/common/progress.ts";
import { findSource, readLabelledTexts } from "../src-main/formats/labelled-texts.ts";
import type { Matrix32 } from "../src-main/numerics/matrix.ts";
import { withWorkspace } from "../src-main/store/workspace.ts";
import { chooseEncoder } from "../src-main/workflows/scorers/choose-encoder.ts";
import { embedTexts } from "../src-main/workflows/scorers/embed.ts";
import { labelled } from "./inputs.ts";
import { scratch } from "./measure.ts";

export const TASKS = ["clinc150", "banking77", "massive_en", "twitter_financial_topic"];

export type Fitted = Fit & { labels: number; evidence: Evidence | undefined };

/** A public task's in-scope rows, embedded. Rows are numbered across its splits. */
export class Task {
  readonly train: number[];
  /** The test split or, where there is none, the validation split. */
  readonly test: number[];
  readonly classes: number;
  readonly #gold: number[];
  readonly #vectors: Matrix32;
  readonly #names: Matrix32;

  private constructor(splits: (string | null)[], gold: number[], embedded: Matrix32) {
    const rowsOf = (wanted: string) => splits.flatMap((split, row) => (split === wanted ? row : []));
    this.train = rowsOf("train");
    this.test = rowsOf(splits.includes("test") ? "test" : "validation");
    this.#gold = gold;
    this.#vectors = embedded.between(0, gold.length);
    this.#names = embedded.between(gold.length);
    this.classes = this.#names.rows;
  }

  /** BENCH_WORKSPACE keeps the embeddings between runs. */
  static async load(name: string): Promise<Task> {
    const all = (await Array.fromAsync(readLabelledTexts(await findSource(labelled(name)), {}))).flat();
    const rows = all.filter(({ label }) => label !== "oos");
    const labels = new LabelSet(rows.map(({ label }) => [label as string, 1]));
    const embedded = await withWorkspace(
      process.env.BENCH_WORKSPACE ?? join(scratch(), "w.sqlite"),
      async (workspace) => {
        const encoder = await chooseEncoder(workspace, DEFAULTS.encoder, {
          ...SILENT,
          signal: new AbortController().signal,
        });
        return embedTexts(
          workspace,
          encoder,
          [...rows.map(({ text }) => text), ...labels.names.map(readableLabel)],
          SILENT,
        );
      },
    );
    return new Task(
      rows.map(({ split }) => split),
      rows.map(({ label }) => labels.indexOf(label as string) as number),
      embedded,
    );
  }

  graph(rows: number[], hasLabels = true): Promise<NeighbourGraph> {
    return neighbourGraphOf(this.#vectors, rows, this.#names, hasLabels);
  }

  async fit(graph: NeighbourGraph, rows: number[]): Promise<Fitted> {
    const gold = rows.map((row) => this.#gold[row]);
    const isNamed = new Array<boolean>(this.classes).fill(true);
    const fit = await fitPredictor(graph, {
      names: this.#names,
      isNamed,
      none: undefined,
      rows: this.#vectors.pick(rows),
      gold,
    });
    const held = fit.heldOut && answersOf(fit.heldOut);
    const evidence = held && {
      confidence: Array.from(held.confidence),
      wrong: gold.map((label, row) => label !== held.picks[row]),
    };
    return { ...fit, labels: gold.length, evidence };
  }

  async judge({ predictor }: Fit, rows: number[]): Promise<Evidence> {
    const { picks, confidence } = answersOf(await predictLogits(predictor, this.#vectors.pick(rows)));
    return { confidence: Array.from(confidence), wrong: rows.map((row, at) => picks[at] !== this.#gold[row]) };
  }

  /** The review loop on the training split, from no labels. It yields at each of these numbers of labels. */
  async *loop(stops: number[]): AsyncGenerator<{ fitted: Fitted; picked: number[] }> {
    const graph = await this.graph(this.train);
    const picked: number[] = [];
    let [fitted, pool] = [await this.fit(graph, picked), this.train];
    for (const stop of stops) {
      while (picked.length < stop) {
        const count = Math.min(stop - picked.length, batchSize(this.classes, picked.length));
        const batch = await informativeRows(fitted.predictor, this.#vectors, pool, picked, count);
        picked.push(...batch);
        [fitted, pool] = [await this.fit(graph, picked), pool.filter((row) => !batch.includes(row))];
      }
      yield { fitted, picked: [...picked] };
    }
  }
}
