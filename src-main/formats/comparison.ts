import { COMPARED, type Measures, type pairedMeasures } from "../analysis/calibration/compare.ts";
import { counted, figure, percent, pValue, signed } from "../../src-shared/wording.ts";
import type { Report } from "./report.ts";

export interface RunComparison {
  /** The labelled questions that every run has scored. */
  rows: number;
  runs: (Measures & { id: number; name: string; scorer: string; asked: string; secondsPerRow: number | null })[];
  /** The first run less each other one. */
  pairs: (ReturnType<typeof pairedMeasures> & { id: number })[];
}

const HEAD = ["accuracy", "Brier score", "ECE"];
const TERMS = {
  "Brier score": "Squared error summed over the options, from 0 to 2. Lower is better.",
  ECE: "The gap between confidence and accuracy, over ten bins. Lower is better.",
};

export function comparisonReport({ rows, runs, pairs }: RunComparison): Report {
  const [first] = runs;
  const findings = pairs.map(({ id, accuracy, p }) => {
    const other = runs.find((run) => run.id === id)?.accuracy.value;
    const verdict = p < 0.05 ? `is ${accuracy.value > 0 ? "more" : "less"} accurate than` : "cannot be told apart from";
    return `On ${counted(rows, "shared row")}, run ${first.id} ${verdict} run ${id}: ${percent(first.accuracy.value, 1)} against ${percent(other, 1)}.`;
  });
  const each = {
    title: "On their shared rows",
    note: "Raw probabilities, pooled over each run's orders, with 95% intervals.",
    head: ["run", "scorer", "asked by", ...HEAD, "seconds a row"],
    terms: TERMS,
    rows: runs.map((run) => [
      `${run.id} ${run.name}`,
      run.scorer,
      run.asked || "–",
      ...COMPARED.map(
        (name) => `${figure(run[name].value)} (${run[name].interval.map((end) => figure(end, 2)).join("–")})`,
      ),
      figure(run.secondsPerRow, 2),
    ]),
  };
  const paired = {
    title: `Run ${first.id} less each other`,
    note: "Paired differences on the same rows, with 95% intervals.",
    head: ["against", ...HEAD, "only one right", "p"],
    terms: {
      ...TERMS,
      "only one right": `Rows that only run ${first.id} got right, against rows that only the other did.`,
      p: "The exact McNemar test.",
    },
    rows: pairs.map((pair) => [
      `run ${pair.id}`,
      ...COMPARED.map(
        (name) => `${signed(pair[name].value)} (${pair[name].interval.map((end) => signed(end)).join(" to ")})`,
      ),
      `${pair.onlyFirst} v ${pair.onlySecond}`,
      pValue(pair.p),
    ]),
  };
  return { title: "Runs compared", findings, tables: [each, paired], notes: [] };
}
