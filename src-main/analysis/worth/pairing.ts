import { discordant, mcNemar } from "../../numerics/paired.ts";

export type LabelsPerClass = number | "all";

export interface PairedTest {
  onlyModel: number;
  onlyClassifier: number;
  p: number;
}

export interface Pairing {
  labelsPerClass: LabelsPerClass;
  /** Against each draw of the classifier. */
  tests: PairedTest[];
  /** What most of those tests find, from the model's side. */
  outcome: "ahead" | "tied" | "behind";
}

const SIGNIFICANCE = 0.05;

/** `model` and each draw hold 1 for a row that is right. */
export function pairingOf(labelsPerClass: LabelsPerClass, model: Float64Array, draws: Float64Array[]): Pairing {
  const tests = draws.map((classifier) => {
    const [onlyModel, onlyClassifier] = discordant(model, classifier);
    return { onlyModel, onlyClassifier, p: mcNemar(onlyModel, onlyClassifier) };
  });
  const mostly = (sign: number) =>
    2 * tests.filter((test) => test.p < SIGNIFICANCE && sign * (test.onlyModel - test.onlyClassifier) > 0).length >
    tests.length;
  return { labelsPerClass, tests, outcome: mostly(1) ? "ahead" : mostly(-1) ? "behind" : "tied" };
}

const perClass = (count: LabelsPerClass) =>
  count === "all" ? "all the training labels" : `${count} label${count === 1 ? "" : "s"} per class`;

/** The span of the sizes that the model ties with or, where there is none, the gap that it falls into. */
export function verdictOf(pairings: Pick<Pairing, "labelsPerClass" | "outcome">[]): string {
  const sizes = (wanted: Pairing["outcome"]) =>
    pairings.filter(({ outcome }) => outcome === wanted).map(({ labelsPerClass }) => labelsPerClass);
  const tied = sizes("tied");
  if (tied.length === pairings.length) return "not told apart from any classifier by this few test rows";
  if (tied.length === 1) return `worth about ${perClass(tied[0])}`;
  const [low, high] = tied.length > 0 ? [tied[0], tied.at(-1)] : [sizes("ahead").at(-1), sizes("behind").at(0)];
  if (low === undefined) return `worth less than ${perClass(pairings[0].labelsPerClass)}`;
  if (high === undefined || low === "all") return `worth more than ${perClass(low)}`;
  return `worth between ${high === "all" ? perClass(low) : low} and ${perClass(high)}`;
}
