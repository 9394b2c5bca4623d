import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { argMax, mean, range } from "../../numerics/vectors.ts";
import { ScoreTable } from "../calibration/decision.ts";
import { applyCalibrator, fitCalibrator, type Calibrator } from "../calibration/calibrator.ts";
import { outcomesOf } from "../calibration/outcomes.ts";
import { movedCentres } from "./centres.ts";
import { around, middleOf, type NeighbourGraph } from "./neighbour-graph.ts";
import { fitLogistic, logitsOf, type Linear } from "./logistic.ts";

/** A linear model of a text's direction from `mean`, with its calibration folded in. Plain data, so that it can be saved. */
export interface Predictor {
  mean: number[];
  weights: number[][];
  intercepts: number[];
  calibrated: boolean;
  /** How far it rests on the classes' centres rather than the regression, from 0 to 1. */
  centreShare: number;
}

export interface Training {
  /** A vector for each class. */
  names: Matrix32;
  /** Whether it says anything: a name such as "3" does not, and nor does "none of these". */
  isNamed: boolean[];
  /** The class for texts that fit no other. It has no centre. */
  none: number | undefined;
  rows: Matrix32;
  gold: number[];
}

export interface Fit {
  predictor: Predictor;
  /** Each training row's calibrated logits, from a fit that did not see it. Absent with too few rows. */
  heldOut: Matrix32 | undefined;
}

interface Parts {
  regression: Linear;
  centres: Linear;
}

export const MIN_LABELS_TO_CALIBRATE = 30;
const FOLDS = 4;
const INVERSE_PENALTY = 10;
const CLUSTERS_INVERSE_PENALTY = 3;
const TOLERANCE = 3e-5;
const CENTRE_SHARES = [0, 0.2, 0.4, 0.6, 0.8, 1];
/** Brings cosines to the scale of the regression's logits. */
const COSINE_SCALE = 10;
/** "None of these" starts as near as this to every text, so it wins where every centre is further. */
const NONE_COSINE = 0.25;
/** For a class of which nothing is known. */
const NEVER = -30;
const SCORES_TO_CHOOSE_ON = 150_000;

export function predictLogits({ mean, weights, intercepts }: Predictor, vectors: Matrix32): Promise<Matrix32> {
  const matrix = Matrix.float32(weights.length, mean.length).fill((label, at) => weights[label][at]);
  return logitsOf({ weights: matrix, intercepts }, around(mean, vectors));
}

/** A model of some classes, as one of all. */
function spread(
  { weights, intercepts }: Linear,
  fitted: number[],
  classes: number,
  scale: number,
  otherwise: (label: number) => number,
): Linear {
  const places = range(classes).map((label) => fitted.indexOf(label));
  return {
    weights: Matrix.float32(classes, weights.width).fill((label, at) =>
      places[label] < 0 ? 0 : scale * weights.at(places[label], at),
    ),
    intercepts: places.map((place, label) => (place < 0 ? otherwise(label) : scale * intercepts[place])),
  };
}

/** `training` is already around the graph's mean. Each name counts as one more row. */
async function fitParts(
  graph: NeighbourGraph,
  { names, isNamed, none, rows, gold }: Training,
  used: number[],
): Promise<Parts> {
  const classes = range(names.rows);
  const named = classes.filter((label) => isNamed[label]);
  const targets = [...named, ...used.map((row) => gold[row])];
  const seen = new Set(targets);
  const known = classes.filter((label) => seen.has(label));

  const placed = known.filter((label) => label !== none);
  const inScope = used.filter((row) => gold[row] !== none);
  const { directions, offsets, beliefs } = await movedCentres(
    graph,
    names.pick(placed),
    rows.pick(inScope),
    inScope.map((row) => placed.indexOf(gold[row])),
  );
  // With no labels, the regression learns from the clusters instead.
  const regression = await (beliefs && used.length === 0
    ? fitLogistic(graph.points, beliefs, known.length, CLUSTERS_INVERSE_PENALTY, 3 * TOLERANCE)
    : fitLogistic(
        Matrix.stack(names.pick(named), rows.pick(used)),
        targets.map((label) => known.indexOf(label)),
        known.length,
        INVERSE_PENALTY,
        TOLERANCE,
      ));
  const unplaced = (label: number) => (seen.has(label) ? COSINE_SCALE * NONE_COSINE : NEVER);
  return {
    regression: spread(regression, known, names.rows, 1, () => NEVER),
    centres: spread({ weights: directions, intercepts: offsets }, placed, names.rows, COSINE_SCALE, unplaced),
  };
}

interface Blend {
  centreShare: number;
  calibrator: Calibrator;
}

const mixed = (centreShare: number, regression: number, centres: number) =>
  (1 - centreShare) * regression + centreShare * centres;

/** A calibrator shifts option 1, so "none of these" swaps places with it. */
const placeOf = (label: number, none: number | undefined) =>
  none === undefined ? label : label === none ? 1 : label === 1 ? none : label;

/** With no `place`, it gives a weight, which the shift does not touch. */
const blended = ({ centreShare, calibrator }: Blend, regression: number, centres: number, place = 0) =>
  applyCalibrator(calibrator, mixed(centreShare, regression, centres), place);

/** The mix of the two parts, with its temperature, that has the least log loss on held-out rows. */
function chooseBlend(
  regression: Matrix32,
  centres: Matrix32,
  gold: number[],
  rows: number[],
  none: number | undefined,
): Blend {
  const place = (label: number) => placeOf(label, none);
  const fits = CENTRE_SHARES.map((centreShare) => {
    const table = new ScoreTable();
    for (const row of rows) {
      const logprobs = range(centres.width).map((at) =>
        mixed(centreShare, regression.at(row, place(at)), centres.at(row, place(at))),
      );
      table.add({ logprobs, gold: place(gold[row]) });
    }
    const calibrator = fitCalibrator(none === undefined ? "temperature" : "temperature and shift", [table], 0.1);
    return { centreShare, calibrator, loss: mean(outcomesOf(table, calibrator).logLoss) };
  });
  return fits[argMax(fits.map(({ loss }) => -loss))];
}

async function crossValidate(
  graph: NeighbourGraph,
  training: Training,
  onFit: () => void,
): Promise<{ blend: Blend; heldOut: Matrix32 }> {
  const { names, rows, gold, none } = training;
  const order = shuffled(range(gold.length), createRandom("folds"));
  // Dealt class by class, so that every fold keeps most of each.
  const dealt = order.toSorted((first, second) => gold[first] - gold[second]);
  const [regression, centres] = [0, 1].map(() => Matrix.float32(gold.length, names.rows));
  for (const fold of range(FOLDS)) {
    const held = dealt.filter((_, place) => place % FOLDS === fold);
    const parts = await fitParts(
      graph,
      training,
      dealt.filter((_, place) => place % FOLDS !== fold),
    );
    for (const [part, logits] of [
      [parts.regression, regression],
      [parts.centres, centres],
    ] as const) {
      // prettier-ignore
      const scored = await logitsOf(part, rows.pick(held));
      held.forEach((row, at) => logits.row(row).set(scored.row(at)));
    }
    onFit();
  }
  // The only row of a nameless class cannot be predicted without itself, and would alone set the temperature.
  const judged = order
    .filter((row) => regression.at(row, gold[row]) !== NEVER)
    .slice(0, Math.max(500, SCORES_TO_CHOOSE_ON / names.rows));
  const shifted = judged.some((row) => gold[row] === none) ? none : undefined;
  const blend = chooseBlend(regression, centres, gold, judged, shifted);
  const heldOut = Matrix.float32(gold.length, names.rows).fill((row, label) =>
    blended(blend, regression.at(row, label), centres.at(row, label), placeOf(label, none)),
  );
  return { blend, heldOut };
}

/** From names alone to many labels: the training rows choose how much each part counts. */
export async function fitPredictor(
  graph: NeighbourGraph,
  given: Training,
  onFit: () => void = () => undefined,
): Promise<Fit> {
  const { isNamed, none, gold } = given;
  const named = range(isNamed.length).filter((label) => isNamed[label]);
  // Names are unlike sentences, so they are taken around their own middle.
  const names = around(named.length > 1 ? middleOf(given.names.pick(named)) : graph.mean, given.names);
  isNamed.forEach((meaningful, label) => meaningful || names.row(label).fill(0));
  const training = { ...given, names, rows: around(graph.mean, given.rows) };

  const checked = gold.length >= MIN_LABELS_TO_CALIBRATE ? await crossValidate(graph, training, onFit) : undefined;
  const blend = checked?.blend ?? {
    centreShare: gold.length > 0 ? 0.6 : 0.3,
    calibrator: { temperature: 0.5, shift: 0 },
  };
  const { regression, centres } = await fitParts(graph, training, range(gold.length));
  const predictor = {
    mean: graph.mean,
    weights: regression.weights
      .toLists()
      .map((row, label) => row.map((weight, at) => blended(blend, weight, centres.weights.at(label, at)))),
    intercepts: regression.intercepts.map((intercept, label) =>
      blended(blend, intercept, centres.intercepts[label], placeOf(label, none)),
    ),
    calibrated: checked !== undefined,
    centreShare: blend.centreShare,
  };
  return { predictor, heldOut: checked?.heldOut };
}
