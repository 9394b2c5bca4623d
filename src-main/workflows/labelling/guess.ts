import { answersOf } from "../../analysis/classifier/answers.ts";
import { neighbourGraphOf, type NeighbourGraph } from "../../analysis/classifier/neighbour-graph.ts";
import { fitPredictor, predictLogits, type Fit, type Predictor } from "../../analysis/classifier/predictor.ts";
import { classText, labelKey, LabelSet, saysOutOfScope } from "../../analysis/labels.ts";
import type { Guesses, LabellingSettings, Policy } from "../../analysis/policy/labelling.ts";
import type { Sheet } from "../../analysis/policy/sheet.ts";
import { MAX_CLASSES } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { lastOf } from "../../common/last-of.ts";
import type { Reporter } from "../../common/progress.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import type { Matrix32 } from "../../numerics/matrix.ts";
import { range } from "../../numerics/vectors.ts";
import type { Workspace } from "../../store/workspace.ts";
import { embedTexts, type ChosenEncoder } from "../scorers/embed.ts";
import { checkEncoder } from "./policies.ts";

export interface GuessRequest {
  workspace: Workspace;
  encoder: ChosenEncoder;
  sheet: Sheet;
  settings: LabellingSettings;
  policy: Policy | undefined;
  reporter: Reporter;
}

/** The classifier's answers for every text. */
export interface Classified extends Fit {
  guesses: Guesses;
  /** Of every text. */
  vectors: Matrix32;
  /** The training rows: a text stands once for each of its labels. */
  texts: number[];
  gold: number[];
}

const BLOCK = 4096;

const [lastVectors, lastGraph, lastFit] = [lastOf<Matrix32>(), lastOf<NeighbourGraph>(), lastOf<Fit>()];

/** From the options and the training labels alone: a check label may not even add a class. */
function classesOf({ sheet, settings: { options = [] } }: GuessRequest, training: number[]): LabelSet {
  const said = training.flatMap((text) => sheet.labelsOf(text));
  const labels = new LabelSet([
    ...options.map((name): [string, number] => [name, Infinity]),
    ...said.map((name): [string, number] => [name, 1]),
  ]);
  const { names } = labels;
  if (names.length > MAX_CLASSES)
    throw new InputError(
      `There are ${names.length} different labels, and the limit is ${MAX_CLASSES}. If another column holds them, name it with --label.`,
    );
  if (names.length >= 2) return labels;
  const found = names.length === 0 ? "no labels" : `only the label ${quoteAll(names)}`;
  throw new InputError(
    `The file has ${found} to learn from. Name the classes with --options, or the column of labels with --label.`,
  );
}

async function fit(
  request: GuessRequest,
  vectors: Matrix32,
  vectorsKey: string,
  classes: string[],
  texts: number[],
  gold: number[],
): Promise<Fit> {
  const { workspace, encoder, sheet, settings, reporter } = request;
  const isNone = (name: string) =>
    settings.none === undefined ? saysOutOfScope(name) : labelKey(name) === labelKey(settings.none);
  const none = classes.some(isNone) ? classes.findIndex(isNone) : undefined;
  const described = new Map(settings.descriptions?.map(([label, description]) => [labelKey(label), description]));
  const words = classes.map((name) => classText(name, described.get(labelKey(name))));
  const isNamed = words.map((word, label) => label !== none && !/^(label |class )?[\d\s.,+-]*$|^[a-z]$/i.test(word));
  if (!isNamed.includes(true) && gold.length === 0)
    throw new InputError(
      `Options such as ${quote(classes[0])} say nothing of what they mean. Give --descriptions, or label a few rows of each.`,
    );
  const key = digest(vectorsKey, sheet.present, words, isNamed);
  return lastFit(digest(key, none, texts, gold), async () => {
    const onFit = () => reporter.progress({ stage: "Fitting the predictor", done: 0, total: null, unit: "rows" });
    onFit();
    const names = await embedTexts(workspace, encoder, words, reporter);
    const named = names.pick(range(names.rows).filter((label) => isNamed[label]));
    const graph = await lastGraph(digest(key, gold.length > 0), () =>
      neighbourGraphOf(vectors, sheet.present, named, gold.length > 0),
    );
    return fitPredictor(graph, { names, isNamed, none, rows: vectors.pick(texts), gold }, onFit);
  });
}

/** Rounded before any threshold is set, so that the output's own numbers decide its rows. */
export const asWritten = (confidence: number): number => Math.round(confidence * 1e6) / 1e6;

export async function guessesOf(predictor: Predictor, classes: string[], vectors: Matrix32): Promise<Guesses> {
  const guesses: Guesses = { classes, predictor, picks: [], confidence: [], familiarity: [] };
  for (let from = 0; from < vectors.rows; from += BLOCK) {
    const logits = await predictLogits(predictor, vectors.between(from, from + BLOCK));
    const { picks, confidence } = answersOf(logits);
    guesses.picks.push(...picks);
    guesses.confidence.push(...confidence.map(asWritten));
    guesses.familiarity.push(...Array.from(picks, (pick, row) => logits.at(row, pick)));
  }
  return guesses;
}

/** Fits on these texts' labels, or takes the policy's predictor, and guesses every text. */
export async function classify(request: GuessRequest, training: number[]): Promise<Classified> {
  const { workspace, encoder, sheet, policy, reporter } = request;
  if (policy) checkEncoder(policy, encoder);
  const labels = policy ? undefined : classesOf(request, training);
  const classes = labels?.names ?? (policy as Policy).classes;
  const texts = labels ? training.flatMap((text) => sheet.labelsOf(text).map(() => text)) : [];
  const gold = labels
    ? training.flatMap((text) => sheet.labelsOf(text).map((label) => labels.indexOf(label) as number))
    : [];
  const key = digest(encoder.key, sheet.texts);
  const vectors = await lastVectors(key, () => embedTexts(workspace, encoder, sheet.texts, reporter));
  const fitted = policy
    ? { predictor: policy.predictor, heldOut: undefined }
    : await fit(request, vectors, key, classes, texts, gold);
  return { ...fitted, vectors, texts, gold, guesses: await guessesOf(fitted.predictor, classes, vectors) };
}
