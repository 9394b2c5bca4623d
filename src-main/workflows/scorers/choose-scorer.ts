import { InputError } from "../../common/errors.ts";
import type { Monitor } from "../../common/progress.ts";
import { isServerAddress } from "../../models/model-name.ts";
import { LAYOUTS } from "../../scoring/layouts.ts";
import { choosePrefill } from "../../scoring/prefill.ts";
import type { PromptStyle, Question, Reader, Readout, WrittenQuestion } from "../../scoring/scorer.ts";
import { styledScorer } from "../../scoring/styled-scorer.ts";
import { remember } from "../../store/memos.ts";
import { addProvenance } from "../../store/runs.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { ChosenReader, ChosenScorer, ScorerOptions } from "./chosen.ts";

const PLACEHOLDERS: Question = {
  instruction: "{instructions}",
  text: "{state}",
  options: ["{first option}", "{second option}"],
};

function wordingOf(readout: Readout): string[] {
  const { system, message, opening } = LAYOUTS[readout];
  return [system, message(PLACEHOLDERS) + opening(PLACEHOLDERS)];
}

export async function chooseModel(
  workspace: Workspace,
  options: ScorerOptions,
  monitor: Monitor,
): Promise<ChosenReader | ChosenScorer> {
  return isServerAddress(options.model)
    ? (await import("./server-session.ts")).chooseServer(workspace, options, monitor)
    : (await import("./teacher-session.ts")).chooseTeacher(workspace, options, monitor);
}

export function checkReadable({ onlyChat }: ChosenReader, readout: Readout, prefill: string): void {
  if (onlyChat && (readout === "names" || !["auto", "none"].includes(prefill)))
    throw new InputError(
      `${onlyChat} speaks only chat, so its answer cannot be started for it, as examples, more than 26 options and --prefill need. Use letters, or serve the model with llama-server or vLLM.`,
    );
}

export async function styleOf<Written extends WrittenQuestion>(
  workspace: Workspace,
  { scorer, onlyChat }: ChosenReader,
  reader: Reader<Written>,
  { readout, prefill }: PromptStyle,
  monitor: Monitor,
): Promise<PromptStyle> {
  if (prefill !== "auto") return { readout, prefill: prefill.replace(/^none$/, "") };
  if (readout === "names" || onlyChat) return { readout, prefill: reader.thinkingSkips.at(0) ?? "" };
  const found = await remember(workspace, ["prefill", scorer.sha256, wordingOf(readout)], () => {
    monitor.progress({ stage: "Finding how the model answers best", done: 0, total: null, unit: "rows" });
    return choosePrefill(reader, monitor.signal);
  });
  return { readout, prefill: found };
}

export async function chooseScorer(
  workspace: Workspace,
  options: ScorerOptions,
  readout: Readout,
  monitor: Monitor,
): Promise<ChosenScorer> {
  const chosen = await chooseModel(workspace, options, monitor);
  if (!("open" in chosen)) return chosen;
  checkReadable(chosen, readout, options.prefill);
  return {
    scorer: chosen.scorer,
    identity: [chosen.scorer.sha256, wordingOf(readout), options.prefill, options.context, options.kvBudget],
    readout,
    use: (run, sample, work) =>
      chosen.open(run !== undefined, async (reader) => {
        const style = await styleOf(workspace, chosen, reader, { readout, prefill: options.prefill }, monitor);
        const { contextLimit, kvBudgetBytes, prompts } = reader;
        const scorer = await styledScorer(reader, style, sample);
        // Under names, all but the text is the same for every row, and so is shown as it is.
        const shown = readout === "names" ? { ...scorer.shorten(sample), text: PLACEHOLDERS.text } : PLACEHOLDERS;
        if (run)
          addProvenance(workspace, run.id, {
            prompt: { template: prompts.render(shown, style), ...style, contextLimit, kvBudgetBytes },
          });
        return work(scorer);
      }),
  };
}
