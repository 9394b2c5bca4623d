import { createRandom } from "../../numerics/random.ts";
import { argMax, mean, range } from "../../numerics/vectors.ts";
import { laxestCertified, testThresholds, type Starts } from "./threshold-tests.ts";
import { GRID_STEPS, type ThresholdGrid } from "./threshold-grid.ts";

/** Labelled rows, as a predictor that had not seen them answered. */
export interface Evidence {
  confidence: number[];
  wrong: boolean[];
}

/** The errors that are expected at each step of a grid. */
export interface Prospects {
  grid: ThresholdGrid;
  errors: number[];
}

export interface Forecast {
  checkRows: number;
  /** That any promise is made. */
  chance: number;
  /** The expected share of the pool that is accepted. */
  accepted: number;
  starts: Starts;
}

const SIMULATIONS = 120;
/** The evidence corrects the confidences as if these had been seen to hold on this many rows. */
const PRIOR_ROWS = 30;
/** How far the true error rates may be from the forecast ones, as a factor either way. */
const DOUBT = 2.5;
/** No errors among a few sure rows does not mean that there are none, so this many more are supposed. */
const UNSEEN_ERRORS = 1.2;

/** A little is always kept for the whole pool, in case the errors are few but not where the confidence says. */
const CANDIDATE_STARTS = [0.06, 0.1, 0.16, 0.24, 0.34, 0.46, 0.6, 0.76].map(
  (middle): Starts => [[0.6 * middle, 0.2], [middle, 0.56], [1.3 * middle, 0.2], [1, 0.04]], // prettier-ignore
);

const SIZES = [50, 100, 150, 200, 300, 400, 600, 800, 1000];
/** More check rows are asked for until this much of what the most could bring is reached. */
const ENOUGH = 0.9;

/** At each step: the errors that its confidences claim, plus the gap that the evidence shows there. */
export function prospectsOf(grid: ThresholdGrid, { confidence, wrong }: Evidence): Prospects {
  const seen = grid.count(confidence);
  const surplus = grid.count(confidence, (claimed, row) => Number(wrong[row]) - (1 - claimed));
  let most = 0;
  const errors = grid.claimedErrors.map(
    (claimed, step) =>
      (most = Math.max(
        most,
        claimed / 2,
        claimed + (grid.rows[step] * (surplus[step] + UNSEEN_ERRORS)) / (seen[step] + PRIOR_ROWS),
      )),
  );
  return { grid, errors };
}

/** Simulates tests, and gives the outcome under the starts that do best. */
export function forecastTest({ grid, errors }: Prospects, checkRows: number, target: number, delta: number): Forecast {
  const { rows, poolRows } = grid;
  const random = createRandom("forecast");
  const audits = range(SIMULATIONS).map((simulation) => {
    const factor = DOUBT ** ((2 * (simulation + 0.5)) / SIMULATIONS - 1);
    const checked = rows.map((count) => Math.round((count * checkRows) / poolRows));
    let found = 0;
    const wrong = checked.map((count, step) => {
      const rate = (factor * (errors[step] - (errors[step - 1] ?? 0))) / (rows[step] - (rows[step - 1] ?? 0));
      for (let row = checked[step - 1] ?? 0; row < count; row++) found += Number(random.float() < rate);
      return found;
    });
    return testThresholds({ rows, checked, wrong }, target);
  });
  const forecasts = CANDIDATE_STARTS.map((starts) => {
    const accepted = audits.map((tests) => tests[laxestCertified(tests, starts, delta) ?? GRID_STEPS]?.acceptable ?? 0);
    return { checkRows, starts, chance: mean(accepted.map(Math.sign)), accepted: mean(accepted) / poolRows };
  });
  return forecasts[argMax(forecasts.map(({ accepted }) => accepted))];
}

/** At most half of a pool is checked. */
export function mostCheckRows(poolRows: number): number {
  return Math.ceil(poolRows / 2);
}

/** The fewest check rows that bring nearly all that more could. Undefined where no size makes a promise likely. */
export function sizeForPromise(prospects: Prospects, target: number, delta: number): number | undefined {
  // A stricter target needs more rows to see its few errors.
  const scale = Math.max(1, Math.round(0.05 / (1 - target)));
  const sizes = new Set(SIZES.map((size) => Math.min(size * scale, mostCheckRows(prospects.grid.poolRows))));
  const forecasts = [...sizes].map((size) => forecastTest(prospects, size, target, delta));
  const [bestChance, mostAccepted] = (["chance", "accepted"] as const).map((name) =>
    Math.max(...forecasts.map((each) => each[name])),
  );
  if (bestChance < 0.25) return undefined;
  const enough = forecasts.find(
    ({ chance, accepted }) => chance >= 0.95 * bestChance && accepted >= ENOUGH * mostAccepted,
  );
  return (enough ?? forecasts[forecasts.length - 1]).checkRows;
}

/** Errors fall roughly as labels^−0.35: the public tasks' learning curves have exponents from 0.2 to 0.5. */
export function withMoreLabels({ grid, errors }: Prospects, labels: number, more: number): Prospects {
  return { grid, errors: errors.map((count) => count * (1 + more / labels) ** -0.35) };
}
