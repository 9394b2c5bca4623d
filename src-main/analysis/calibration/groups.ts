import type { Split } from "../../common/splits.ts";
import type { Interval } from "../../numerics/binomial.ts";
import { createRandom } from "../../numerics/random.ts";
import { argMax, sum } from "../../numerics/vectors.ts";
import { CollapseWatch } from "./collapse.ts";
import { ScoreTable, type Decision, type DecisionType } from "./decision.ts";
import { estimateMetrics, METRICS, type Metric } from "./metrics.ts";
import { outcomesOf } from "./outcomes.ts";
import { eceIfPerfect, reliabilityOf, type ReliabilityBin } from "./reliability.ts";
import { fitCalibrator, UNCALIBRATED, type Calibrator, type FittedCalibrator } from "./calibrator.ts";
import { verdictsOf, type Verdict } from "./verdicts.ts";

/** One (source, type): fitted on its validation rows, measured on its test rows. Figures are null where it has none. */
export interface GroupReport extends FittedCalibrator, Record<Metric, number | null> {
  source: string;
  type: DecisionType;
  n: number;
  validationRows: number;
  fit: "own" | "pooled" | "none";
  dialOnlyTemperature: number;
  chance: number | null;
  intervals: Record<Metric, Interval> | null;
  eceIfPerfect: { mean: number; upper: number } | null;
  reliability: { raw: ReliabilityBin[]; calibrated: ReliabilityBin[] };
  verdicts: Verdict[];
}

interface Group {
  source: string;
  type: DecisionType;
  validation: ScoreTable;
  own?: Fits;
  test: ScoreTable;
  rightByChance: number;
  labels: CollapseWatch;
  letters: CollapseWatch;
}

interface Fits {
  kind: GroupReport["fit"];
  full: FittedCalibrator;
  dialOnly: FittedCalibrator;
}

/** A group's validation rows and their fit, as plain data that can cross threads. */
export type FittedGroup = Pick<Group, "source" | "type" | "own"> & {
  validation: Omit<ScoreTable, "add" | "logprobsOf" | "rows">;
};

export const MIN_VALIDATION_ROWS = 30;

/** Takes decisions one at a time, keeping only the numbers of the validation and test rows. */
export class GroupCalibration {
  readonly #groups = new Map<string, Group>();
  /** Spares making a key for each row. */
  readonly #bySource = new Map<string, Group[]>();

  add(split: Split, decision: Decision): void {
    const group = this.#groupOf(decision);
    if (split === "train") return;
    group[split].add(decision);
    if (split === "validation") return;

    const { options, logprobs, gold, shown } = decision;
    const pick = argMax(logprobs);
    group.rightByChance += 1 / options.length;
    group.labels.add(options, pick, gold);
    if (shown) {
      const letters = shown.map((_, position) => String.fromCharCode(65 + position));
      group.letters.add(letters, shown.indexOf(pick), shown.indexOf(gold));
    }
  }

  fitted(): FittedGroup[] {
    return [...this.#groups.values()].map((group) => ({
      source: group.source,
      type: group.type,
      validation: group.validation,
      own: ownFit(group),
    }));
  }

  /** Takes the validation rows that another calibration was given, in place of its own. */
  adopt(groups: FittedGroup[]): void {
    for (const { validation, own, ...key } of groups)
      Object.assign(this.#groupOf(key), { own, validation: Object.assign(new ScoreTable(), validation) });
  }

  report(seed: number): GroupReport[] {
    const groups = [...this.#groups].sort(([first], [second]) => (first < second ? -1 : 1)).map(([, group]) => group);
    const pooled = new Map<DecisionType, Fits>();
    return groups.map((group) => {
      const own = ownFit(group);
      if (own) return measure(group, own, seed);
      const fits =
        pooled.get(group.type) ??
        fit(
          "pooled",
          groups.filter(({ type }) => type === group.type),
        );
      pooled.set(group.type, fits);
      return measure(group, fits, seed);
    });
  }

  #groupOf({ source, type }: Pick<Decision, "source" | "type">): Group {
    let group = this.#bySource.get(source)?.find((known) => known.type === type);
    if (!group) {
      const [validation, test] = [new ScoreTable(), new ScoreTable()];
      group = {
        source,
        type,
        validation,
        test,
        rightByChance: 0,
        labels: new CollapseWatch(),
        letters: new CollapseWatch(),
      };
      this.#groups.set(groupKey(group), group);
      this.#bySource.set(source, [...(this.#bySource.get(source) ?? []), group]);
    }
    return group;
  }
}

function groupKey({ source, type }: Pick<Decision, "source" | "type">): string {
  return `${source}\0${type}`;
}

/** Looks up the calibrator that was fitted for a decision's group. */
export function calibratorFinder(groups: GroupReport[]): (decision: Decision) => Calibrator {
  const byKey = new Map(groups.map((group) => [groupKey(group), group]));
  return (decision) => byKey.get(groupKey(decision)) ?? UNCALIBRATED;
}

function ownFit(group: Group): Fits | undefined {
  return group.validation.rows >= MIN_VALIDATION_ROWS ? (group.own ??= fit("own", [group])) : undefined;
}

function fit(kind: "own" | "pooled", groups: Group[]): Fits {
  const tables = groups.map((group) => group.validation);
  if (sum(tables.map((table) => table.rows)) < MIN_VALIDATION_ROWS)
    return { kind: "none", full: UNCALIBRATED, dialOnly: UNCALIBRATED };
  const dialOnly = fitCalibrator("temperature", tables);
  return {
    kind,
    dialOnly,
    full: groups[0].type === "noul" ? fitCalibrator("temperature and shift", tables) : dialOnly,
  };
}

function measure(group: Group, fits: Fits, seed: number): GroupReport {
  const { source, type, test } = group;
  const raw = outcomesOf(test, UNCALIBRATED);
  const calibrated = outcomesOf(test, fits.full);
  const dialOnly = fits.dialOnly === fits.full ? calibrated : outcomesOf(test, fits.dialOnly);
  const random = createRandom(seed, "calibration");
  const estimates = test.rows > 0 ? estimateMetrics(raw, dialOnly, calibrated, random) : undefined;
  const chance = group.rightByChance / test.rows;
  return {
    source,
    type,
    n: test.rows,
    validationRows: group.validation.rows,
    fit: fits.kind,
    ...fits.full,
    dialOnlyTemperature: fits.dialOnly.temperature,
    ...(estimates?.values ?? (Object.fromEntries(METRICS.map((metric) => [metric, null])) as Record<Metric, null>)),
    chance: estimates ? chance : null,
    intervals: estimates?.intervals ?? null,
    eceIfPerfect: estimates ? eceIfPerfect(calibrated.confidence, random) : null,
    reliability: { raw: reliabilityOf(raw), calibrated: reliabilityOf(calibrated) },
    verdicts: verdictsOf({
      rows: test.rows,
      right: sum(calibrated.correct),
      chance,
      lossRatio: sum(calibrated.logLoss) / sum(raw.logLoss),
      label: group.labels.worst(),
      letter: group.letters.worst(),
      fit: fits.kind === "none" ? undefined : fits.full,
    }),
  };
}
