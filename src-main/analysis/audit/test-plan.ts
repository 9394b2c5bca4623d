import { forecastTest, type Prospects } from "./forecast.ts";
import { GRID_STEPS, type ThresholdGrid } from "./threshold-grid.ts";
import { testThresholds, USUAL_STARTS, type Starts } from "./threshold-tests.ts";

/** How a test uses δ. It is fixed with no check label in view. */
export interface TestPlan {
  deltaSpent: number;
  starts: Starts;
}

export interface TestSetting {
  grid: ThresholdGrid;
  checkRows: number;
  /** At each step of the grid. */
  withdrawn?: number[];
  target: number;
  /** What earlier tests have left. */
  deltaLeft: number;
  isFirst: boolean;
  /** From training rows alone. Absent where there are too few. */
  prospects: Prospects | undefined;
}

/** A test never spends all that is left, so that a file can always be tried again. */
export const SHARE_OF_DELTA = 0.8;
const SHARE_FOR_A_LONG_SHOT = 0.1;
/** The forecast chance under which a first test is a long shot, and a later one. */
const LONG_SHOT = { first: 0.1, later: 0.5 };
/** Keeps a p-value that was planned for on the passing side of rounding. */
const MARGIN = 1 + 1e-6;

/** Gives the whole pool at least this share, at the cost of the other starts. */
function withReserve(starts: Starts, share: number): Starts {
  const reserved = starts.find(([coverage]) => coverage === 1)?.[1] ?? 0;
  if (reserved >= share) return starts;
  const others = starts.filter(([coverage]) => coverage < 1);
  return [
    ...others.map(([coverage, own]): Starts[number] => [coverage, (own * (1 - share)) / (1 - reserved)]),
    [1, share],
  ];
}

export function planTest({ grid, checkRows, withdrawn, target, deltaLeft, isFirst, prospects }: TestSetting): TestPlan {
  const most = SHARE_OF_DELTA * deltaLeft;
  const forecast = prospects && forecastTest(prospects, checkRows, target, most);
  const isLikely = forecast ? forecast.chance >= LONG_SHOT[isFirst ? "first" : "later"] : isFirst;
  const usual = isLikely ? most : SHARE_FOR_A_LONG_SHOT * deltaLeft;
  const starts = forecast?.chance ? forecast.starts : USUAL_STARTS;

  const checked = grid.rows.map((rows) => Math.round((rows * checkRows) / grid.poolRows));
  const flawless = testThresholds({ rows: grid.rows, checked, wrong: checked.map(() => 0), withdrawn }, target);
  // Whatever the forecast says, a sample with no error in it certifies the whole pool if δ allows that.
  const needed = MARGIN * flawless[GRID_STEPS - 1].p;
  if (needed <= most) {
    const deltaSpent = Math.min(most, Math.max(usual, 2 * needed));
    return { deltaSpent, starts: withReserve(starts, needed / deltaSpent) };
  }
  // So few check rows that even with no errors they would show nothing cost nothing.
  return { deltaSpent: flawless.some(({ p }) => p <= usual) ? usual : 0, starts };
}
