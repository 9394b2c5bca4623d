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
import { scanRows, textReader } from "../../store/dataset-rows.ts";
import type { RunRow } from "../../store/run-rows.ts";
import type { Workspace } from "../../store/workspace.ts";
import { labelReader, type Selection } from "../dataset/selection.ts";

const ROWS_FOR_A_LIKENESS = 8;

export interface SourceSpec extends Selection {
  name: string;
  about: About;
}

export interface DrawnRow {
  position: number;
  text: string;
  label: string;
  split: Split;
}

/** One source of a build: its labels, and the questions that a seed draws from it. */
export class BuildSource {
  readonly labels: LabelSet;
  /** What the user should know about how the source was read. */
  readonly notes: string[] = [];
  /** Excluded ones too. */
  readonly allLabels: string[];
  readonly #spec: SourceSpec;
  /** The rows that have a text and a label that is not excluded, by split. */
  readonly #pools = new Map<Split | null, number[]>();
  readonly #labelOf: (row: number) => string | null;
  readonly #textOf: (row: number) => string;
  readonly #descriptions: Map<string, string>;

  constructor(workspace: Workspace, spec: SourceSpec) {
    const { name, dataset, about } = spec;
    this.#spec = spec;
    this.#labelOf = labelReader(workspace, spec);
    this.#textOf = textReader(workspace, dataset.id);
    const [counts, selected] = [new Map<string, number>(), spec.rows && new Set(spec.rows)];
    const excludedKeys = new Set(about.exclude?.map(labelKey));
    const isExcluded = (label: string) => excludedKeys.size > 0 && excludedKeys.has(labelKey(label));
    let position = -1;
    for (const [text, split] of scanRows(workspace, dataset.id)) {
      const label = this.#labelOf(++position);
      if (label === null || text === "" || selected?.has(position) === false) continue;
      counts.set(label, (counts.get(label) ?? 0) + 1);
      if (!isExcluded(label) && !this.#pools.get(split)?.push(position)) this.#pools.set(split, [position]);
    }
    this.#descriptions = new Map(
      about.descriptions?.map(([label, description]) => [labelKey(label), description.trim()]),
    );
    this.allLabels = [...counts.keys()];
    this.labels = new LabelSet(counts.entries().filter(([label]) => !isExcluded(label)));

    const { names } = this.labels;
    if (names.length < 2) {
      const found = names.length === 0 ? "no labels" : `only the label ${quoteAll(names)}`;
      throw new InputError(
        `${dataset.origin} has ${found}, and a question needs two. If another column holds them, name it with --label.`,
      );
    }
    const unusable = (spec.rows?.length ?? dataset.rows) - sum([...counts.values()]);
    if (unusable > 0) this.notes.push(`${name}: left out ${counted(unusable, "row")} with no text or no label.`);
    if (names.every((label) => /^-?[\d.]+$/.test(label)) && this.#descriptions.size === 0) {
      this.notes.push(
        `${name}: the labels are numbers, which tell the teacher nothing. Say what they mean with --descriptions.`,
      );
    }
  }

  /** What stands for each label when distractors are chosen: its name, and a few of its rows. */
  likenesses(): { names: string[]; texts: string[]; gold: number[] } {
    const others = [...this.#pools].flatMap(([split, rows]) => (split === "train" ? [] : rows));
    const trainingFirst = [...(this.#pools.get("train") ?? []), ...others.sort((first, second) => first - second)];
    const rows = [...Map.groupBy(trainingFirst, this.#labelOf).values()]
      .flatMap((own) => own.slice(0, ROWS_FOR_A_LIKENESS))
      .sort((first, second) => first - second)
      .map((position) => this.#rowAt(position));
    return {
      names: this.labels.names.map((name) => classText(name, this.#descriptions.get(labelKey(name)))),
      texts: rows.map(({ text }) => text),
      gold: rows.map(({ label }) => this.labels.indexOf(label) as number),
    };
  }

  /** Each split is drawn from its own rows where the source has them. The others share one donor pool. */
  *draw(wanted: number[], seed: number, note: (message: string) => void): Generator<DrawnRow> {
    const { name } = this.#spec;
    const pools = this.#pools;
    const donor = ([null, ...SPLITS] as const).find((pool) => pools.has(pool)) ?? null;
    for (const [pool, splits] of Map.groupBy(SPLITS, (split) => (pools.has(split) ? split : donor))) {
      const positions = pools.get(pool) ?? [];
      const rows = randomOrder(positions.length, createRandom(seed, "sample", pool ?? "")).map((index) =>
        this.#rowAt(positions[index]),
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
    const { name: source, dataset, about } = this.#spec;
    const { names } = this.labels;
    const drawn = drawQuestion(
      this.labels.indexOf(label) as number,
      names.length,
      createRandom(seed, position, text),
      nearest,
    );
    const describe = (index: number) => this.#descriptions.get(labelKey(names[index])) ?? "";
    const common = {
      datasetId: dataset.id,
      datasetRow: position,
      source,
      split,
      type: drawn.type,
      gold: drawn.gold,
      shown: drawn.shown,
    };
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

  #rowAt(position: number): Omit<DrawnRow, "split"> {
    return { position, text: this.#textOf(position), label: this.#labelOf(position) as string };
  }
}
