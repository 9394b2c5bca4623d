import { basename } from "node:path";
import { copyKey } from "../../analysis/copies.ts";
import { labelKey } from "../../analysis/labels.ts";
import { drawToKeep } from "../../analysis/policy/draw.ts";
import type { LabellingSettings } from "../../analysis/policy/labelling.ts";
import { Sheet, UNSURE } from "../../analysis/policy/sheet.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { counted, quote, quoteAll } from "../../../src-shared/wording.ts";
import { readDescriptions } from "../../formats/about.ts";
import { describeColumns, type ReadingOptions } from "../../formats/labelled-texts.ts";
import { readSheetFile, type FileRow, type SheetFile } from "../../formats/labelling/sheet-file.ts";
import { readOptionList } from "../../formats/orders/option-list.ts";
import { columnKey, lineError } from "../../formats/tables/table.ts";
import { addAnswer, currentAnswers, textNumbered } from "../../store/answers.ts";
import {
  labellingsSized,
  labellingTexts,
  pickedTexts,
  readDraw,
  readLooks,
  storeSheet,
  type Labelling,
} from "../../store/labellings.ts";
import { addPolicy } from "../../store/policies.ts";
import { atomically, withWorkspace, type Workspace } from "../../store/workspace.ts";
import { checkOutputs, rememberFile, type Outputs } from "./outputs.ts";
import { policyNamed } from "./policies.ts";

export interface LabellingSource
  extends
    ReadingOptions,
    Outputs,
    Partial<Pick<LabellingSettings, "none" | "encoder" | "target" | "delta" | "seed" | "labelsAreRandom">> {
  file: string;
  options?: string;
  /** False turns off the one that an earlier run used. */
  policy?: string | false;
  descriptions?: string;
  /** A table of texts and labels, such as `toLabel` once it is filled in. */
  answers?: string;
}

/** Two files of like labels are one labelling where this share of the texts of each stand in the other. */
const SAME_FILE = 0.8;

function findLabelling(
  workspace: Workspace,
  { form, rows }: SheetFile,
  keys: Set<string>,
  classes: string[] | undefined,
): Labelling | undefined {
  const labels = new Set((classes ?? rows.flatMap(({ label }) => label ?? [])).map(labelKey));
  const isSameTask = (known: string[]) =>
    2 * known.filter((name) => labels.has(labelKey(name))).length >= Math.min(known.length, labels.size);
  return labellingsSized(workspace, SAME_FILE * keys.size, keys.size / SAME_FILE).find(
    (known) =>
      columnKey(known.form.label) === columnKey(form.label) &&
      isSameTask(known.summary?.classes ?? []) &&
      labellingTexts(workspace, known.id).filter((text) => keys.has(copyKey(text))).length >= SAME_FILE * keys.size,
  );
}

/** What the command says, over what an output of Credence was made with, over the defaults. */
async function statedSettings(
  workspace: Workspace,
  source: LabellingSource,
): Promise<{ stated: Partial<LabellingSettings>; classes: string[] | undefined }> {
  const { none, encoder, target, delta, seed, labelsAreRandom } = source;
  const descriptions = source.descriptions === undefined ? undefined : await readDescriptions(source.descriptions);
  const options = source.options === undefined ? undefined : await readOptionList(source.options);
  let policy;
  if (source.policy) {
    if (options) throw new InputError("A policy has its own options. Leave out --options.");
    policy = await policyNamed(workspace, source.policy);
    addPolicy(workspace, policy);
  }
  const stated = {
    options,
    descriptions,
    none,
    encoder: encoder ?? policy?.encoder.name,
    target: target ?? policy?.certificate?.target,
    delta,
    seed,
    labelsAreRandom,
    policy: policy?.name,
  };
  const given = Object.entries(stated).filter(
    ([name, value]) => value !== undefined || (name === "policy" && source.policy === false),
  );
  return { stated: Object.fromEntries(given), classes: options ?? policy?.classes };
}

/** A slip in a check row counts as a wrong answer, and so would cost part of the promise unseen. */
function checkLabelsAreOptions(path: string, rows: FileRow[], { options, none, policy }: LabellingSettings): void {
  if (!options || policy) return;
  const allowed = new Set([...options, none ?? UNSURE, UNSURE].map(labelKey));
  const stray = rows.find(({ label }) => label !== null && !allowed.has(labelKey(label)));
  if (stray)
    throw lineError(
      path,
      stray.line,
      `the label ${quote(stray.label)} is not one of ${quoteAll(options)}. Correct it, add it to --options, name it with --none, or name another column with --label.`,
    );
}

/** Reads a file into its labelling, which it finds by its texts, or starts. Bad input is refused before anything is fetched. */
export function readForLabelling(
  source: LabellingSource & { workspace: string },
  reporter: Reporter,
): Promise<{ id: number; encoder: string }> {
  return withWorkspace(source.workspace, async (workspace) => {
    const { stated, classes } = await statedSettings(workspace, source);
    const file = await readWithKnownColumns(workspace, source, classes, reporter);
    const { form, isOurs } = file;
    const returned =
      source.answers === undefined
        ? []
        : (await readSheetFile(source.answers, { text: form.text.join(), label: form.label })).rows;
    const keys = file.rows.map(({ text }) => copyKey(text));
    const distinct = new Set(keys.filter(Boolean));
    if (distinct.size === 0)
      throw new InputError(`${source.file} has no text in ${quoteAll(form.text)}. Name the column with --text.`);

    const known = findLabelling(workspace, file, distinct, classes);
    const answered = known
      ? [...currentAnswers(workspace, known.id)].map(([text, label]) => ({
          text: textNumbered(workspace, known.id, text) as string,
          label,
        }))
      : [];
    const inputs = [source.file, source.answers, source.options, source.descriptions, source.policy || undefined];
    await checkOutputs(workspace, source, inputs, { form, rows: [...file.rows, ...returned, ...answered] });
    for (const path of [source.file, source.answers ?? []].flat()) await rememberFile(workspace, path, "read");

    return atomically(workspace, () => {
      const { encoder, target, delta, seed } = DEFAULTS;
      const settings = {
        encoder,
        target,
        delta,
        seed,
        ...(isOurs && known?.settings),
        labelsAreRandom: false,
        ...stated,
      };
      checkLabelsAreOptions(source.file, file.rows, settings);
      checkLabelsAreOptions(source.answers ?? "", returned, settings);
      const texts = known ? labellingTexts(workspace, known.id) : [];
      const numbers = new Map(texts.map((text, number) => [copyKey(text), number]));
      const rows = file.rows.map(({ text, ...row }, position) => {
        if (keys[position] && !numbers.has(keys[position])) numbers.set(keys[position], texts.push(text) - 1);
        return { ...row, text: numbers.get(keys[position]) ?? null };
      });
      const answers = known ? currentAnswers(workspace, known.id) : new Map<number, string>();
      const added = returned.flatMap(({ line, text, label }): [number, string][] => {
        const number = numbers.get(copyKey(text));
        if (label === null || answers.get(number ?? -1) === label) return [];
        if (number === undefined)
          throw lineError(
            source.answers as string,
            line,
            `${quote(text)} is not in ${source.file}. Leave the texts as they were written.`,
          );
        return [[number, label]];
      });
      const sheet = new Sheet(texts, rows, new Map([...answers, ...added]), known && pickedTexts(workspace, known.id));
      const stored = known && readDraw(workspace, known.id);
      const lookedAt = known
        ? (readLooks(workspace, known.id).find(({ drawKey }) => drawKey === stored?.key)?.checks.length ?? 0)
        : 0;
      const draw = drawToKeep(
        stored,
        sheet,
        settings.seed,
        settings.labelsAreRandom || (isOurs && stored?.declared === true),
        lookedAt,
      );
      const unknownChecks = draw ? 0 : rows.filter(({ mark, label }) => mark === "check" && label !== null).length;
      if (unknownChecks > 0)
        reporter.note(
          `${counted(unknownChecks, "labelled check row")} are not of the draw that this workspace and seed give, so they train, and others are drawn.`,
        );
      if (isOurs && !known && draw === undefined && rows.every(({ mark }) => mark === "check"))
        throw new InputError(`${source.file} holds only check rows. Give the whole file, and this one to --answers.`);

      const labelling = { name: basename(source.file), origin: source.file, form, settings, textCount: distinct.size };
      const id = storeSheet(workspace, known?.id, labelling, texts, rows, draw);
      for (const [text, label] of added) addAnswer(workspace, id, text, label, "table");
      return { id, encoder: settings.encoder };
    });
  });
}

async function readWithKnownColumns(
  workspace: Workspace,
  source: LabellingSource,
  options: string[] | undefined,
  reporter: Reporter,
): Promise<SheetFile> {
  const forms = labellingsSized(workspace, 0, Infinity).map(({ form }) => form);
  const file = await readSheetFile(source.file, { ...source, options, earlier: forms }, (done) =>
    reporter.progress({ stage: `Reading ${basename(source.file)}`, done, total: null, unit: "rows" }),
  );
  if (file.form.columns.length > 2 && !(source.text && source.label))
    reporter.note(describeColumns(file.form.text, file.form.label));
  return file;
}
