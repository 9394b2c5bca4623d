import type { Audit } from "../../analysis/audit/audit.ts";
import type { LabelledRows } from "../../analysis/audit/labelled-rows.ts";
import { Roles } from "../../analysis/audit/roles.ts";
import { informativeRows } from "../../analysis/classifier/informative.ts";
import { topOf } from "../../analysis/classifier/similarity.ts";
import { softmaxRows } from "../../numerics/softmax.ts";
import type { Queued } from "../../store/review-queue.ts";
import type { Signal } from "../signals/signal.ts";
import { signalFor, type Work } from "./predict.ts";
import type { Standing } from "./standing.ts";

const SUGGESTIONS = 5;
const QUEUED_FOR_REVIEW = 300;

export const waitingPicks = ({ picked }: Audit, rows: LabelledRows): number[] =>
  picked.filter((row) => rows.present[row] && !rows.isAnswered(row));

/**
 * Picks until `wanted` rows wait for a label. A check row is as likely to be picked as any other, and then gives its
 * label to training, so that pool and sample lose the same kind of rows.
 */
export async function morePicks(work: Work, audit: Audit, wanted: number): Promise<number[]> {
  const { rows } = work;
  const waiting = waitingPicks(audit, rows);
  const roles = new Roles(rows, audit.sample, audit.picked);
  const classifier = wanted > waiting.length && (await signalFor(work, roles)).classifier;
  if (!classifier) return [];
  const { groupOf, rowsOf } = rows.copies;
  const groupsOf = (some: number[]) => some.map((row) => groupOf[row]);
  const inPool = rows.groupsAmong(roles.pool);
  const candidates = rows
    .distinct()
    .filter((row) => inPool[groupOf[row]] && (roles.isSampled(row) || !rows.isAnswered(row)));
  const { predictor, vectors } = classifier;
  const groups = await informativeRows(
    predictor,
    vectors,
    groupsOf(candidates),
    groupsOf([...roles.training, ...waiting]),
    wanted - waiting.length,
  );
  return groups.map((group) => rowsOf[group].find((row) => rows.present[row]) as number);
}

/** What the window asks about next, one row for each text. */
export async function queueOf(standing: Standing, { classes, logitsOf }: Signal): Promise<Queued[]> {
  const { rows, roles, audit, predictor, outcomeOf } = standing;
  const { groupOf } = rows.copies;
  const train = waitingPicks(audit, rows);
  const check = [
    ...Map.groupBy(
      roles.unanswered.filter((row) => rows.present[row]),
      (row) => groupOf[row],
    ).values(),
  ].map(([row]) => row);
  const isTaken = rows.groupsAmong([...train, ...check]);
  const { confidence } = predictor.predictions;
  const review = rows
    .distinct()
    .filter((row) => !isTaken[groupOf[row]] && !rows.isAnswered(row) && outcomeOf(row).decision === "review")
    .sort((first, second) => confidence[first] - confidence[second])
    .slice(0, QUEUED_FOR_REVIEW);
  // Until the test, any row of the pool may yet become a check row.
  const suggested = standing.awaitsTest ? train : [...train, ...review];
  const probabilities = softmaxRows(await logitsOf(suggested.map((row) => groupOf[row])));
  const suggestionsAt = (at: number): Queued["suggestions"] =>
    at < suggested.length
      ? topOf(probabilities.row(at), SUGGESTIONS).map((place) => [classes[place], probabilities.at(at, place)])
      : [];
  return [
    ...[...train, ...review].map((position, at): Queued => ({
      purpose: at < train.length ? "train" : "review",
      position,
      suggestions: suggestionsAt(at),
    })),
    ...check.map((position): Queued => ({ purpose: "check", position, suggestions: [] })),
  ];
}
