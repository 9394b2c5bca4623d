import { setImmediate as breathe } from "node:timers/promises";
import { digest } from "../common/digest.ts";
import type { Monitor } from "../common/progress.ts";
import { sum } from "../numerics/vectors.ts";
import type { Prompt, Question } from "../scoring/prompt.ts";
import type { Teacher, Usage } from "../scoring/teacher.ts";
import { runPages, type ScoredRow } from "../store/run-rows.ts";
import { finishRun, type Run } from "../store/runs.ts";
import { addScores, scoreFinder } from "../store/scores.ts";
import type { Workspace } from "../store/workspace.ts";
import { withTeacher, type ChosenTeacher } from "./teacher-session.ts";

export interface Showing {
  order: number;
  /** `shown[d]` is the option at position d. */
  shown: number[];
}

/** The orders that a row still needs, given its scores so far. It is asked again until it names none. */
export type Schedule = (row: ScoredRow) => Showing[];

interface Asking extends Showing {
  row: ScoredRow;
  prompt: Prompt;
  promptKey: Buffer;
}

/** Prompts are written ahead only this far, so that long texts under many orders take little memory. */
const MAX_TOKENS_IN_HAND = 500_000;

const NO_USAGE: Usage = { prompts: 0, promptTokens: 0, evaluatedTokens: 0, seconds: 0 };

export function questionOf(row: ScoredRow, shown: number[]): Question {
  const wording = (option: number) =>
    [(row.wordings ?? row.options)[option], row.descriptions?.[option]].filter(Boolean).join(": ");
  return { instruction: row.instruction, text: row.text, options: shown.map(wording) };
}

/** Roughly a row's cost in characters, for the time left. */
function effortOf({ text, options }: ScoredRow): number {
  return Math.min(text.length, 16_000) + options.join("A. \n").length + 60;
}

/** Sorted prompts stand next to those that start the same way. */
const byPrompt = (first: Asking, second: Asking) => (first.prompt.text < second.prompt.text ? -1 : 1);

class Scoring {
  readonly #workspace: Workspace;
  readonly #run: Run;
  readonly #schedule: Schedule;
  readonly #monitor: Monitor;
  #rowsLeft = 0;
  #effortLeft = 0;
  #effort = 0;

  constructor(workspace: Workspace, run: Run, schedule: Schedule, monitor: Monitor) {
    this.#workspace = workspace;
    this.#run = run;
    this.#schedule = schedule;
    this.#monitor = monitor;
  }

  async countRowsLeft(): Promise<number> {
    for (const page of runPages(this.#workspace, this.#run.id)) {
      const left = page.filter((row) => this.#schedule(row).length > 0);
      this.#rowsLeft += left.length;
      this.#effortLeft += sum(left.map(effortOf));
      this.#effort += sum(page.map(effortOf));
      await breathe();
    }
    return this.#rowsLeft;
  }

  async score(teacher: Teacher, prefill: string, sha256: string): Promise<void> {
    const findScore = scoreFinder(this.#workspace);
    /** The row's prompts that no run has scored. The others' scores are copied. */
    const unknownOf = (row: ScoredRow) =>
      this.#schedule(row).flatMap((showing): Asking[] => {
        const prompt = teacher.prompts.write(questionOf(row, showing.shown), prefill);
        const asking = {
          ...showing,
          row,
          prompt,
          promptKey: Buffer.from(digest(sha256, "letters", prompt.text, showing.shown), "hex"),
        };
        const known = findScore(asking.promptKey);
        if (known) this.#save([[asking, known.logprobs]], known.backend);
        return known ? [] : [asking];
      });
    this.#report();
    for (const page of runPages(this.#workspace, this.#run.id)) {
      for (let rows = page; (rows = rows.filter((row) => this.#schedule(row).length > 0)).length > 0;) {
        const chains: Asking[][] = [];
        for (let next = 0, tokens = 0; next < rows.length && tokens < MAX_TOKENS_IN_HAND; next++) {
          const chain = unknownOf(rows[next]).sort(byPrompt);
          if (chain.length > 0) chains.push(chain);
          tokens += sum(chain.map(({ prompt }) => prompt.tokens.length));
          await breathe();
        }
        await this.#read(
          teacher,
          chains.sort(([first], [second]) => byPrompt(first, second)),
        );
      }
    }
  }

  async #read(teacher: Teacher, chains: Asking[][]): Promise<void> {
    for await (const answers of teacher.read(chains, this.#monitor.signal)) {
      const canonical = answers.map(([asking, logprobs]): [Asking, number[]] => [
        asking,
        logprobs.map((_, option) => logprobs[asking.shown.indexOf(option)]),
      ]);
      this.#save(canonical, teacher.backend);
    }
  }

  #save(answers: [Asking, number[]][], backend: string | null): void {
    const scores = answers.map(([{ row, order, prompt, promptKey }, logprobs]) => {
      row.scores[order] = { logprobs, keptLength: prompt.keptLength };
      if (this.#schedule(row).length === 0) {
        this.#rowsLeft--;
        this.#effortLeft -= effortOf(row);
      }
      return { position: row.position, order, logprobs, keptLength: prompt.keptLength, backend, promptKey };
    });
    addScores(this.#workspace, this.#run.id, scores);
    this.#report();
  }

  #report(): void {
    const total = this.#run.rows;
    this.#monitor.progress({
      stage: "Scoring",
      done: total - this.#rowsLeft,
      total,
      unit: "rows",
      share: 1 - this.#effortLeft / this.#effort,
    });
  }
}

/** Scores what the run lacks, saving each batch as it ends. A finished run does not even load the model. */
export async function scoreRun(
  workspace: Workspace,
  run: Run,
  chosen: ChosenTeacher,
  schedule: Schedule,
  monitor: Monitor,
): Promise<Usage> {
  const scoring = new Scoring(workspace, run, schedule, monitor);
  let usage = NO_USAGE;
  if (!run.finishedAt && (await scoring.countRowsLeft()) > 0) {
    usage = await withTeacher(workspace, run, chosen, monitor, async (teacher, prefill) => {
      Object.assign(teacher.usage, NO_USAGE);
      await scoring.score(teacher, prefill, chosen.scorer.sha256);
      return teacher.usage;
    });
  }
  finishRun(workspace, run.id);
  return usage;
}
