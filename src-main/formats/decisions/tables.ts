import type { GroupReport } from "../../analysis/calibration/groups.ts";
import type { Metric } from "../../analysis/calibration/metrics.ts";
import { figure } from "../../../src-shared/wording.ts";
import type { TextTable } from "../report.ts";

export function calibrationTable(groups: GroupReport[]): TextTable {
  return {
    head: [
      "source",
      "type",
      "n",
      "acc raw",
      "acc calibrated",
      "T",
      "shift",
      "fit",
      "ECE raw",
      "ECE dial only",
      "ECE calibrated",
    ],
    rows: groups.map((group) => [
      group.source,
      group.type,
      String(group.n),
      figure(group.accRaw),
      figure(group.accCalibrated),
      group.temperature.toFixed(2),
      (group.shift < 0 ? "" : "+") + group.shift.toFixed(2),
      group.fit,
      figure(group.eceRaw),
      figure(group.eceDialOnly),
      figure(group.eceCalibrated),
    ]),
  };
}

export function uncertaintyTable(groups: GroupReport[]): TextTable {
  const ranged = (group: GroupReport, metric: Metric) =>
    group.intervals
      ? `${figure(group[metric])} (${group.intervals[metric].map((end) => end.toFixed(2)).join("–")})`
      : "–";
  return {
    head: [
      "source",
      "type",
      "acc calibrated",
      "ECE calibrated",
      "ECE if perfect",
      "log loss raw",
      "log loss calibrated",
      "Brier raw",
      "Brier calibrated",
    ],
    rows: groups.map((group) => [
      group.source,
      group.type,
      ranged(group, "accCalibrated"),
      ranged(group, "eceCalibrated"),
      figure(group.eceIfPerfect?.mean),
      figure(group.logLossRaw),
      ranged(group, "logLossCalibrated"),
      figure(group.brierRaw),
      ranged(group, "brierCalibrated"),
    ]),
  };
}
