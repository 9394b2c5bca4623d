import { repostKey } from "../../analysis/copies.ts";
import { labelKey, LabelSet, saysOutOfScope } from "../../analysis/labels.ts";
import { OUT_OF_SCOPE, shuffledByClass, takeFromEach } from "../../analysis/worth/draws.ts";
import { MAX_CLASSES } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { SILENT, type Reporter } from "../../common/progress.ts";
import type { Split } from "../../common/splits.ts";
import { counted, quoteAll } from "../../../src-shared/wording.ts";
import { readDescriptions } from "../../formats/about.ts";
import type { ReadingOptions } from "../../formats/labelled-texts.ts";
import { tableWriter } from "../../formats/tables/write.ts";
import { checkNotInputs } from "../../formats/whole-files.ts";
import { createRandom } from "../../numerics/random.ts";
import { scanRows } from "../../store/dataset-rows.ts";
import type { RunInput } from "../../store/runs.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { checking, select } from "../dataset/select.ts";
import { inputOf, labelReader, type Selection } from "../dataset/selection.ts";

export interface StudySource extends ReadingOptions {
  train: string;
  test?: string;
  perClass?: number;
  outOfScope?: string[];
  outOfScopeRows: number;
  descriptions?: string;
  writeSample?: string;
  seed: number;
}

export interface Texts {
  texts: string[];
  gold: number[];
}

export interface StudyRows {
  name: string;
  classes: string[];
  descriptions: string[] | undefined;
  training: Texts;
  test: Texts;
  /** The dataset that holds the test rows, and where each stands in it. */
  input: RunInput;
  positions: number[];
  /** For each test row, whether its text also stands in the training rows. */
  isCopy: boolean[];
  /** The files that were read. */
  files: string[];
  /** Of the classes and the test rows. */
  key: string;
}

interface Row {
  position: number;
  split: Split | null;
  text: string;
  label: string;
}

const HELD_OUT_SHARE = 0.2;

function readRows(workspace: Workspace, selection: Selection, reporter: Reporter): Row[] {
  const { dataset } = selection;
  const [labelOf, selected] = [labelReader(workspace, selection), selection.rows && new Set(selection.rows)];
  const rows = Iterator.from(scanRows(workspace, dataset.id))
    .flatMap(([text, split], position) => {
      const label = labelOf(position);
      return text && label !== null && selected?.has(position) !== false ? [{ position, split, text, label }] : [];
    })
    .toArray();
  if (rows.length === 0)
    throw new InputError(
      `${dataset.origin} has no row with both a text and a label. If it has, name their columns with --text and --label.`,
    );
  const unusable = (selected?.size ?? dataset.rows) - rows.length;
  if (unusable > 0) reporter.note(`${dataset.origin}: left out ${counted(unusable, "row")} with no text or no label.`);
  return rows;
}

/** The rows of the first of these splits that has any. */
function firstSplit(rows: Row[], ...splits: (Split | null)[]): Row[] | undefined {
  return splits.map((wanted) => rows.filter(({ split }) => split === wanted)).find(({ length }) => length > 0);
}

function divide(
  own: Row[],
  other: Row[] | undefined,
  seed: number,
  reporter: Reporter,
): [training: Row[], test: Row[]] {
  const training = firstSplit(own, "train", null);
  const test = other
    ? (firstSplit(other, "test", "validation") ?? other)
    : training && firstSplit(own, "test", "validation");
  if (test) return [training ?? own, test];
  reporter.note("With no --test, a random fifth of the texts is held out.");
  const heldOut = Map.groupBy(
    own,
    ({ text }) => createRandom(seed, "held out", repostKey(text)).float() < HELD_OUT_SHARE,
  );
  return [heldOut.get(false) ?? [], heldOut.get(true) ?? []];
}

async function studyRows(
  workspace: Workspace,
  source: StudySource,
  selected: Selection[],
  reporter: Reporter,
): Promise<StudyRows> {
  const { perClass, outOfScopeRows, seed } = source;
  const [own, other] = selected.map((each) => readRows(workspace, each, reporter));
  const [training, test] = divide(own, other, seed, reporter);

  const all = new LabelSet([...training, ...test].map(({ label }) => [label, 1]));
  const none = source.outOfScope ?? all.names.filter(saysOutOfScope);
  const unknown = none.filter((label) => label !== "" && all.indexOf(label) === undefined);
  if (unknown.length > 0)
    throw new InputError(`No row has the label ${quoteAll(unknown)}. Check the spelling in --out-of-scope.`);
  if (!source.outOfScope && none.length > 0)
    reporter.note(`Rows labelled ${quoteAll(none)} are out of scope. --out-of-scope changes that.`);
  const labels = new LabelSet(
    all.names.filter((name) => !none.map(labelKey).includes(labelKey(name))).map((name) => [name, 1]),
  );
  const classes = labels.names;
  const toTexts = (rows: Row[]) => ({
    texts: rows.map(({ text }) => text),
    gold: rows.map(({ label }) => labels.indexOf(label) ?? OUT_OF_SCOPE),
  });

  const learned = toTexts(training.filter(({ label }) => labels.indexOf(label) !== undefined));
  const trained = new Set(learned.gold);
  if (trained.size < 2 || classes.length > MAX_CLASSES)
    throw new InputError(
      `${source.train} has ${trained.size < 2 ? trained.size : classes.length} different labels, and a study needs 2 to ${MAX_CLASSES}. If another column holds them, name it with --label.`,
    );
  const { gold } = toTexts(test);
  if (!gold.some((label) => trained.has(label)))
    throw new InputError(
      `No test row has a label that the training rows have, such as ${quoteAll([classes[learned.gold[0]]])}. Give more rows, or label both alike.`,
    );
  const sample =
    perClass === undefined
      ? test
      : takeFromEach(shuffledByClass(gold, seed, "test"), (label) =>
          label === OUT_OF_SCOPE ? outOfScopeRows : perClass,
        ).map((row) => test[row]);

  const files = [...selected.flatMap(({ origins }) => origins), source.descriptions ?? []].flat();
  if (source.writeSample) {
    checkNotInputs([source.writeSample], files);
    await tableWriter(source.writeSample)({
      columns: ["text", "label"],
      rows: () => sample.values().map(({ text, label }) => ({ text, label })),
    });
  }
  const described = source.descriptions === undefined ? undefined : await readDescriptions(source.descriptions);
  const descriptions =
    described && classes.map((name) => described.find(([label]) => labelKey(label) === labelKey(name))?.[1] ?? "");
  const seen = new Set(learned.texts.map(repostKey));
  const [tested, positions] = [toTexts(sample), sample.map(({ position }) => position)];
  const input = inputOf(selected[selected.length - 1]);
  return {
    name: selected[0].dataset.name,
    classes,
    descriptions,
    training: learned,
    test: tested,
    input,
    positions,
    isCopy: tested.texts.map((text) => seen.has(repostKey(text))),
    files,
    key: digest(classes, descriptions, tested, input, positions, seed),
  };
}

/** Imports a study's sources. Bad input is refused here, before a model is fetched. */
export function selectStudy(source: StudySource & { workspace: string }, reporter: Reporter): Promise<Selection[]> {
  return withWorkspace(source.workspace, (workspace) =>
    checking(workspace, async (selected) => {
      for (const each of [source.train, source.test ?? []].flat())
        selected.push(await select(workspace, { ...source, source: each }, reporter));
      await studyRows(workspace, { ...source, writeSample: undefined }, selected, SILENT);
      return selected;
    }),
  );
}

export function prepareStudy(
  source: StudySource & { workspace: string; selected: Selection[] },
  reporter: Reporter,
): Promise<StudyRows> {
  return withWorkspace(source.workspace, (workspace) => studyRows(workspace, source, source.selected, reporter));
}
