import { setImmediate as breathe } from "node:timers/promises";
import { UNSEEN_LOGPROB } from "../../analysis/calibration/decision.ts";
import { digest } from "../../common/digest.ts";
import type { Monitor } from "../../common/progress.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { range, sum } from "../../numerics/vectors.ts";
import {
  NO_USAGE,
  type Example,
  type Question,
  type WrittenQuestion,
  type Scorer,
  type Usage,
} from "../../scoring/scorer.ts";
import { readRunRows, runPages, type ScoredRow } from "../../store/run-rows.ts";
import { addUsage, finishRun, type Provenance, type Run } from "../../store/runs.ts";
import { addScores, scoreFinder } from "../../store/scores.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { ChosenScorer } from "./chosen.ts";

export interface Showing {
  order: number;
  /** `shown[d]` is the option at position d. A shortlist leaves options out. */
  shown: number[];
}

/** The orders that a row still needs, given its scores so far. It is asked again until it names none. */
export type Schedule = (row: ScoredRow) => Showing[];

interface Asking<Written = WrittenQuestion> extends Showing {
  row: ScoredRow;
  prompt: Written;
  promptKey: Buffer;
}

/** Prompts are written ahead only this far, so that long texts under many orders take little memory. */
const MAX_CHARACTERS_IN_HAND = 2_000_000;
const REMOTE_PAGES_AT_ONCE = 3;

export const ownOrderOnce: Schedule = ({ scores, shown, options }) =>
  scores[0] ? [] : [{ order: 0, shown: shown ?? range(options.length) }];

/** Shuffled anew for each order: a model that sees them sorted goes on with the alphabet, whatever the text. */
function examplesAsShown(examples: Example[], shown: number[]): Example[] {
  const placed = examples.map(({ text, option }) => ({ text, option: shown.indexOf(option) }));
  return shuffled(placed, createRandom("examples", shown.join()));
}

export function questionOf(
  row: Pick<ScoredRow, "instruction" | "text" | "options" | "wordings" | "descriptions">,
  shown: number[],
  { examples, textFirstFrom }: Pick<Provenance, "examples" | "textFirstFrom"> = {},
): Question {
  const asShown = (values: string[]) => shown.map((option) => values[option]);
  return {
    instruction: row.instruction,
    text: row.text,
    options: asShown(row.wordings ?? row.options),
    descriptions: row.descriptions && asShown(row.descriptions),
    examples: examples && examplesAsShown(examples, shown),
    textFirstFrom,
  };
}

/** Roughly a row's cost in characters, for the time left. */
function effortOf({ text, options }: ScoredRow): number {
  return Math.min(text.length, 16_000) + options.join("A. \n").length + 60;
}

/** Sorted prompts stand next to those that start the same way. */
const byPrompt = (first: Asking, second: Asking) => (first.prompt.text < second.prompt.text ? -1 : 1);

function inCanonicalOrder([asking, logprobs]: [Asking, number[]]): [Asking, number[]] {
  return [asking, asking.row.options.map((_, option) => logprobs[asking.shown.indexOf(option)] ?? UNSEEN_LOGPROB)];
}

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

  async score<Written extends WrittenQuestion>(
    scorer: Scorer<Written>,
    sha256: string,
    isEnough?: (usage: Usage) => boolean,
  ): Promise<void> {
    const findScore = scoreFinder(this.#workspace);
    // Stored scores cover all of a row's options, so a shortlist's are no use to a row with more or fewer.
    const keyOf = ({ text }: WrittenQuestion, { shown }: Showing, { options }: ScoredRow) =>
      digest(sha256, scorer.readout, text, shown, ...(shown.length < options.length ? [options.length] : []));
    /** The row's prompts that no run has scored. The others' scores are copied. */
    const unknownOf = async (row: ScoredRow) => {
      const unknown: Asking<Written>[] = [];
      for (const showing of this.#schedule(row)) {
        const prompt = await scorer.write(questionOf(row, showing.shown, this.#run.provenance));
        const asking = { ...showing, row, prompt, promptKey: Buffer.from(keyOf(prompt, showing, row), "hex") };
        const known = findScore(asking.promptKey);
        if (known) this.#save([[asking, known.logprobs]], known.backend);
        else unknown.push(asking);
      }
      return unknown;
    };
    const failed = new AbortController();
    const signal = AbortSignal.any([this.#monitor.signal, failed.signal]);
    const pages = runPages(this.#workspace, this.#run.id);
    const scorePages = async () => {
      for (const page of pages) {
        for (let rows = page; (rows = rows.filter((row) => this.#schedule(row).length > 0)).length > 0;) {
          const chains: Asking<Written>[][] = [];
          for (let next = 0, inHand = 0; next < rows.length && inHand < MAX_CHARACTERS_IN_HAND; next++) {
            const chain = (await unknownOf(rows[next])).sort(byPrompt);
            if (chain.length > 0) chains.push(chain);
            inHand += sum(chain.map(({ prompt }) => prompt.text.length));
            await breathe(undefined, { signal });
          }
          if (!isEnough) chains.sort(([first], [second]) => byPrompt(first, second));
          for await (const answers of scorer.read(chains, signal)) {
            this.#save(answers.map(inCanonicalOrder), scorer.backend);
            if (isEnough?.(scorer.usage)) return;
          }
        }
      }
    };
    this.#report();
    // Servers would stand idle while a page ends and the next is written.
    const pagesAtOnce = scorer.isRemote && !isEnough ? REMOTE_PAGES_AT_ONCE : 1;
    await Promise.all(range(pagesAtOnce).map(() => scorePages().catch((error: unknown) => failed.abort(error))));
    failed.signal.throwIfAborted();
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

/**
 * Scores what the run lacks, saving each batch as it ends. A finished run does not even load the model.
 * With `isEnough`, rows are scored in their own order, and the run is finished as soon as it says so.
 */
export async function scoreRun(
  workspace: Workspace,
  run: Run,
  chosen: ChosenScorer,
  schedule: Schedule,
  monitor: Monitor,
  isEnough?: (usage: Usage) => boolean,
): Promise<Usage> {
  const scoring = new Scoring(workspace, run, schedule, monitor);
  let usage = NO_USAGE;
  if (!run.finishedAt && (await scoring.countRowsLeft()) > 0) {
    const [first] = readRunRows(workspace, run.id, 0, 1);
    const sample = questionOf(first, first.shown ?? range(first.options.length), run.provenance);
    await chosen.use(run, sample, (scorer) => {
      usage = Object.assign(scorer.usage, NO_USAGE);
      return scoring.score(scorer, chosen.scorer.sha256, isEnough).finally(() => addUsage(workspace, run.id, usage));
    });
  }
  finishRun(workspace, run.id);
  return usage;
}
