import type { Audit } from "../../analysis/audit/audit.ts";
import { auditOf, chooseSample, isUntouched, withSample } from "../../analysis/audit/choose-sample.ts";
import { Roles } from "../../analysis/audit/roles.ts";
import { declaredSample, newSample, recoveredSample, type Sample } from "../../analysis/audit/sample.ts";
import type { FrozenPredictions } from "../../analysis/labelling.ts";
import { differenceFrom, profileOf } from "../../analysis/policy/profile.ts";
import { counted, exactPercent } from "../../../src-shared/wording.ts";
import { differenceText } from "../../formats/labelling/report.ts";
import { readingsAt } from "../signals/readings.ts";
import { readingsFrom, signalFor, type Work } from "./predict.ts";
import { termsOf } from "./state.ts";

export interface SamplingRequest {
  labelsAreRandom?: boolean;
  /** The file's own marks, where Credence wrote it and this workspace does not know it. */
  marked?: Record<"given" | "check", number[]>;
}

/** With fewer, no promise could come of them, and they are worth more as training rows. */
const MIN_DECLARED_LABELS = 60;

const NOT_THE_FILES = "some may have been picked, or given with guesses in view. Declare it of your own file";

/** Why the given labels cannot stand as a random sample, if the file says so. It can never say that they are one. */
async function objectionTo(sample: Sample, work: Work): Promise<string | undefined> {
  const { rows, question, options } = work;
  const roles = new Roles(rows, sample, []);
  if (roles.training.length + sample.checks.length < MIN_DECLARED_LABELS)
    return `there are fewer than ${MIN_DECLARED_LABELS} of them`;
  if (!question.isClosed && new Set(roles.training.flatMap((row) => rows.labelsOf(row))).size < 2)
    return "nearly all have one label";
  if (roles.open.length === 0) return "no row is left to label";
  const signal = await signalFor(work, roles);
  const readings = await readingsFrom(signal, rows.copies.keys.length);
  const among = (some: number[]) =>
    readingsAt(
      readings,
      some.map((row) => rows.copies.groupOf[row]),
    );
  const difference = differenceFrom(profileOf(among(roles.open), signal.classes.length), among(sample.checks));
  const names = signal.classes.map((id) => options.get(id).name);
  return (
    difference &&
    `the file contradicts it: ${differenceText(difference, names, ["the unlabelled rows", "the labelled ones"])}`
  );
}

function firstSample({ rows, labelling, reporter }: Work, { marked }: SamplingRequest): Sample {
  const { seed, target } = labelling.settings;
  const filled = marked?.check.filter((row) => rows.isAnswered(row)).length ?? 0;
  const recovered = marked && recoveredSample(rows, marked, seed);
  if (recovered)
    reporter.note(
      `This workspace has not seen the file, but its marks give its sample back. It knows of no earlier test, and the target is ${exactPercent(target)}: if the first run had flags, give them again.`,
    );
  else if (filled > 0)
    reporter.note(
      `The file's ${counted(filled, "labelled check row")} are no sample that this workspace or seed gives, so they train, and others are marked. If a text was changed, put it back and run again.`,
    );
  return recovered ?? newSample(rows, seed);
}

/** The audit with the sample that this step is to use. */
export async function auditFor(work: Work, request: SamplingRequest): Promise<Audit<FrozenPredictions>> {
  const { rows, records, labelling } = work;
  const { seed } = labelling.settings;
  const audit = work.audit
    ? chooseSample(work.audit, rows, seed, termsOf(work))
    : auditOf<FrozenPredictions>(firstSample(work, request));
  if (work.audit?.seed === seed && work.audit.unused.some(({ key }) => key === audit.sample.key))
    work.reporter.note("The check rows of an earlier sample have come back filled in, so that is the sample again.");
  if (!request.labelsAreRandom || audit.sample.isDeclared) return audit;
  const areTheFiles = !request.marked && records.every((record) => record.rows === null) && audit.picked.length === 0;
  const declared = declaredSample(rows, seed);
  const objection = areTheFiles && isUntouched(audit, rows) ? await objectionTo(declared, work) : NOT_THE_FILES;
  return objection ? { ...audit, sample: { ...audit.sample, objection } } : withSample(audit, declared, rows);
}
