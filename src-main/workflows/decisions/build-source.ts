import { deal } from "../../analysis/calibration/deal.ts";
import { drawQuestion, yesNoQuestion } from "../../analysis/calibration/questions.ts";
import { classText, labelKey, LabelSet, readableLabel } from "../../analysis/labels.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { SPLITS, type Split } from "../../common/splits.ts";
import { counted, quoteAll } from "../../../src-shared/wording.ts";
import type { About } from "../../formats/about.ts";
import { createRandom, randomOrder } from "../../numerics/random.ts";
import { sum } from "../../numerics/vectors.ts";
import {
  countLabels,
  firstRowsOfEachLabel,
  labelledPositions,
  labelledRowReader,
  type Dataset,
  type DatasetRow,
} from "../../store/datasets.ts";
import type { RunRow } from "../../store/run-rows.ts";
import type { Workspace } from "../../store/workspace.ts";

const ROWS_FOR_A_LIKENESS = 8;

export interface SourceSpec {
  name: string;
  dataset: Dataset;
  about: About;
}

export type DrawnRow = DatasetRow & { split: Split };

/** One source of a build: its labels, and the questions that a seed draws from it. */
export class BuildSource {
  readonly labels: LabelSet;
  /** What the user should know about how the source was read. */
  readonly notes: string[] = [];
  readonly #workspace: Workspace;
  readonly #spec: SourceSpec;
  readonly #excluded: string[];
  readonly #poolSizes = new Map<Split | null, number>();
  readonly #descriptions: Map<string, string>;

  constructor(workspace: Workspace, spec: SourceSpec) {
    const { name, dataset, about } = spec;
    const counts = countLabels(workspace, dataset.id);
    const excludedKeys = new Set(about.exclude?.map(labelKey));
    const kept = counts.filter(({ label }) => !excludedKeys.has(labelKey(label)));
    for (const { split, rows } of kept) this.#poolSizes.set(split, (this.#poolSizes.get(split) ?? 0) + rows);
    this.#workspace = workspace;
    this.#spec = spec;
    this.#excluded = counts.map(({ label }) => label).filter((label) => excludedKeys.has(labelKey(label)));
    this.#descriptions = new Map(
      about.descriptions?.map(([label, description]) => [labelKey(label), description.trim()]),
    );
    this.labels = new LabelSet(kept.map(({ label, rows }) => [label, rows]));

    const { names } = this.labels;
    if (names.length < 2) {
      const found = names.length === 0 ? "no labels" : `only the label ${quoteAll(names)}`;
      throw new InputError(
        `${dataset.origin} has ${found}, and a question needs two. If another column holds them, name it with --label.`,
      );
    }
    const unusable = dataset.rows - sum(counts.map(({ rows }) => rows));
    if (unusable > 0) this.notes.push(`${name}: left out ${counted(unusable, "row")} with no text or no label.`);
    if (names.every((label) => /^-?[\d.]+$/.test(label)) && this.#descriptions.size === 0) {
      this.notes.push(
        `${name}: the labels are numbers, which tell the teacher nothing. Say what they mean with --descriptions.`,
      );
    }
  }

  /** What stands for each label when distractors are chosen: its name, and a few of its rows. */
  likenesses(): { names: string[]; texts: string[]; gold: number[] } {
    const rows = firstRowsOfEachLabel(this.#workspace, this.#spec.dataset.id, ROWS_FOR_A_LIKENESS).filter(
      ({ label }) => this.labels.indexOf(label) !== undefined,
    );
    return {
      names: this.labels.names.map((name) => classText(name, this.#descriptions.get(labelKey(name)))),
      texts: rows.map(({ text }) => text),
      gold: rows.map(({ label }) => this.labels.indexOf(label) as number),
    };
  }

  /** Each split is drawn from its own rows where the source has them. The others share one donor pool. */
  *draw(wanted: number[], seed: number, note: (message: string) => void): Generator<DrawnRow> {
    const { name, dataset } = this.#spec;
    const pools = this.#poolSizes;
    const donor = ([null, ...SPLITS] as const).find((pool) => pools.has(pool)) ?? null;
    const readRow = labelledRowReader(this.#workspace, dataset.id);
    for (const [pool, splits] of Map.groupBy(SPLITS, (split) => (pools.has(split) ? split : donor))) {
      const positions = Uint32Array.from(labelledPositions(this.#workspace, dataset.id, pool, this.#excluded));
      const rows = randomOrder(positions.length, createRandom(seed, "sample", pool ?? "")).map((index) =>
        readRow(positions[index]),
      );
      const asked = splits.map((split) => wanted[SPLITS.indexOf(split)]);
      const drawn = splits.map(() => 0);
      for (const [split, row] of deal(rows, positions.length, asked, ({ text }) => digest(text).slice(0, 12))) {
        drawn[split]++;
        yield { ...row, split: splits[split] };
      }
      if (sum(drawn) < sum(asked)) {
        note(
          `${name} has fewer rows than were asked for, and gives ${splits.map((split, index) => `${drawn[index]} ${split}`).join(", ")}.`,
        );
      }
    }
  }

  /** A row's question depends on the seed and that row alone, so a larger build reuses a smaller one's scores. */
  question({ position, text, label, split }: DrawnRow, seed: number, nearest?: number[]): RunRow {
    const { name: source, about } = this.#spec;
    const { names } = this.labels;
    const drawn = drawQuestion(
      this.labels.indexOf(label) as number,
      names.length,
      createRandom(seed, position, text),
      nearest,
    );
    const describe = (index: number) => this.#descriptions.get(labelKey(names[index])) ?? "";
    const common = { source, split, text, type: drawn.type, gold: drawn.gold, shown: drawn.shown };
    if (drawn.type === "choice") {
      return {
        ...common,
        instruction: about.instruction ?? DEFAULTS.instruction,
        options: drawn.labels.map((index) => readableLabel(names[index])),
        descriptions: this.#descriptions.size > 0 ? drawn.labels.map(describe) : undefined,
      };
    }
    const question = yesNoQuestion(readableLabel(names[drawn.candidate]), describe(drawn.candidate), about.instruction);
    return { ...common, ...question, options: ["false", "true"] };
  }
}
