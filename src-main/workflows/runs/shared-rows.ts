import { labelKey } from "../../analysis/labels.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { runRows } from "../../store/run-rows.ts";
import { getRun, runInputs } from "../../store/runs.ts";
import type { Workspace } from "../../store/workspace.ts";
import { meanScores } from "./pooled.ts";

export interface Scored {
  position: number;
  gold: number;
  logprobs: number[];
  /** Its dataset's row and its question. */
  id: string;
  /** All that it asks, letter for letter. */
  content: string;
}

/** Neither key has the instruction, which is what may differ, except where a yes/no row's holds its label. */
function scoredRows(workspace: Workspace, runId: number): Scored[] {
  const inputs = runInputs(workspace, getRun(workspace, runId).id);
  const questions = new Map(inputs.map(({ datasetId, questionId }) => [datasetId, questionId]));
  const copies = new Map<string, number>();
  let answers: string | undefined;
  return runRows(workspace, runId)
    .flatMap((row) => {
      const { position, datasetId, datasetRow, text, options, gold, type, wordings, instruction, scores } = row;
      if (gold === null || !scores.some(Boolean)) return [];
      const asked = [options.map(labelKey).sort(), labelKey(options[gold])];
      // Imported scores may have no text. They are the same rows only if all the right answers agree.
      const subject = text || [
        (answers ??= digest(
          runRows(workspace, runId)
            .map((each) => each.gold)
            .toArray(),
        )),
        position,
      ];
      const content = digest(subject, asked, type === "noul" && instruction).slice(0, 20);
      copies.set(content, (copies.get(content) ?? 0) + 1);
      const id = digest(datasetId, datasetRow, questions.get(datasetId), asked, type === "noul" && wordings).slice(
        0,
        20,
      );
      return [{ position, gold, logprobs: meanScores(row), id, content: `${content} ${copies.get(content)}` }];
    })
    .toArray();
}

/**
 * The other run's row for each of the first's. Runs of one dataset are paired by their rows' ids. Runs of different
 * ones, as imported scores are, have no ids in common, and pair only if all of one stands exactly in the other.
 */
function partners(first: Scored[], other: Scored[]): (Scored | undefined)[] {
  const by = (key: "id" | "content") => {
    const found = new Map(other.map((row) => [row[key], row]));
    return first.map((row) => found.get(row[key]));
  };
  const byId = by("id");
  if (byId.some(Boolean)) return byId;
  const byContent = by("content");
  return byContent.filter(Boolean).length === Math.min(first.length, other.length) ? byContent : [];
}

/** For each run, the labelled rows that all of them have, in the first's order. */
export function sharedRows(workspace: Workspace, ids: number[]): Scored[][] {
  const [first, ...others] = ids.map((id) => scoredRows(workspace, id));
  const paired = [first, ...others.map((other) => partners(first, other))];
  const common = [...first.keys()].filter((row) => paired.every((run) => run[row]));
  if (common.length === 0)
    throw new InputError(
      `Runs ${ids.join(", ")} have no labelled row in common under one question. Choose runs of the same dataset and question.`,
    );
  return paired.map((run) => common.map((row) => run[row] as Scored));
}
