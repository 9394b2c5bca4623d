import { neighbourGraphOf, type NeighbourGraph } from "../../analysis/classifier/neighbour-graph.ts";
import { fitPredictor, predictLogits, type Fit } from "../../analysis/classifier/predictor.ts";
import { classText, labelKey } from "../../analysis/labels.ts";
import type { Policy } from "../../analysis/policy/policy.ts";
import { Options, type Option, type Question } from "../../analysis/question/question.ts";
import { MAX_CLASSES } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { lastOf } from "../../common/last-of.ts";
import type { Reporter } from "../../common/progress.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import type { Matrix32 } from "../../numerics/matrix.ts";
import { range } from "../../numerics/vectors.ts";
import type { Workspace } from "../../store/workspace.ts";
import { checkEncoder, optionsOfPolicy } from "../labelling/policies.ts";
import { embedTexts, type ChosenEncoder } from "../scorers/embed.ts";
import type { Signal, TrainingRow } from "./signal.ts";

export interface ClassifierRequest {
  workspace: Workspace;
  encoder: ChosenEncoder;
  reporter: Reporter;
  question: Question;
  /** One for each group of copies. */
  texts: string[];
}

const [lastVectors, lastGraph, lastFit] = [lastOf<Matrix32>(), lastOf<NeighbourGraph>(), lastOf<Fit>()];

/** From the listed options and the training labels alone: a check label may not even add a class. */
export function classesOf(options: Options, training: Pick<TrainingRow, "label">[]): Option[] {
  const used = new Set(training.map(({ label }) => label));
  const classes = options.live.filter(({ id, isListed }) => isListed || used.has(id));
  if (classes.length > MAX_CLASSES)
    throw new InputError(
      `There are ${classes.length} different labels, and the limit is ${MAX_CLASSES}. If another column holds them, name it with --label.`,
    );
  if (classes.length >= 2)
    return classes.sort((first, second) => (labelKey(first.name) < labelKey(second.name) ? -1 : 1));
  const found = classes.length === 0 ? "no labels" : `only the label ${quoteAll(classes.map(({ name }) => name))}`;
  throw new InputError(
    `The file has ${found} to learn from. Name the classes with --options, or the column of labels with --label.`,
  );
}

async function embedded({ workspace, encoder, texts, reporter }: ClassifierRequest) {
  const key = digest(encoder.key, texts);
  return { key, vectors: await lastVectors(key, () => embedTexts(workspace, encoder, texts, reporter)) };
}

function signalOf(classes: number[], { predictor, heldOut }: Fit, vectors: Matrix32, training: TrainingRow[]): Signal {
  return {
    classes,
    logitsOf: (groups) => predictLogits(predictor, vectors.pick(groups)),
    training,
    heldOut,
    isCalibrated: predictor.calibrated,
    classifier: { predictor, vectors },
  };
}

/** `present` are the groups that the file still has, whose neighbours it also learns from. */
export async function fittedClassifier(
  request: ClassifierRequest,
  training: TrainingRow[],
  present: number[],
): Promise<Signal> {
  const { workspace, encoder, reporter } = request;
  const options = new Options(request.question);
  const classes = classesOf(options, training);
  const places = new Map(classes.map(({ id }, place) => [id, place]));
  const [gold, none] = [training.map(({ label }) => places.get(label) as number), places.get(options.none ?? 0)];
  const words = classes.map(({ name, description }) => classText(name, description));
  const isNamed = words.map((word, label) => label !== none && !/^(label |class )?[\d\s.,+-]*$|^[a-z]$/i.test(word));
  if (!isNamed.includes(true) && gold.length === 0)
    throw new InputError(
      `Options such as ${quote(classes[0].name)} say nothing of what they mean. Give --descriptions, or label a few rows of each.`,
    );
  const { key, vectors } = await embedded(request);
  const [graphKey, texts] = [digest(key, present, words, isNamed), training.map(({ text }) => text)];
  const fit = await lastFit(digest(graphKey, none, texts, gold), async () => {
    const onFit = () => reporter.progress({ stage: "Fitting the predictor", done: 0, total: null, unit: "rows" });
    onFit();
    const known = await embedTexts(workspace, encoder, [...words, ...texts], reporter);
    const [names, rows] = [known.between(0, words.length), known.between(words.length)];
    const named = names.pick(range(names.rows).filter((label) => isNamed[label]));
    const graph = await lastGraph(digest(graphKey, gold.length > 0), () =>
      neighbourGraphOf(vectors, present, named, gold.length > 0),
    );
    return fitPredictor(graph, { names, isNamed, none, rows, gold }, onFit);
  });
  return signalOf([...places.keys()], fit, vectors, training);
}

export async function policyClassifier(request: ClassifierRequest, policy: Policy): Promise<Signal> {
  checkEncoder(policy, request.encoder);
  const { vectors } = await embedded(request);
  const classes = optionsOfPolicy(policy, request.question).map((option, place) => {
    if (option !== undefined) return option;
    throw new InputError(
      `The policy ${quote(policy.name)} has the class ${quote(policy.classes[place])}, which the question no longer has. Add it again, or give --no-policy.`,
    );
  });
  return signalOf(classes, { predictor: policy.predictor, heldOut: undefined }, vectors, []);
}
