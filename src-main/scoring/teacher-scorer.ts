import { sum } from "../numerics/vectors.ts";
import { withShortExamples, type Prompt, type PromptStyle } from "./prompt.ts";
import type { Question, Scorer } from "./scorer.ts";
import type { Teacher } from "./teacher.ts";

/** Another sequence must evaluate the prefix again, so it is used only for this many times as much work. */
const WORK_PER_PREFIX = 20;

/** Prompts that differ only in their last text, in as few chains as will repay their prefix. */
function chainsByPrefix<Item extends { prompt: Prompt }>(items: Item[], sequences: number): Item[][] {
  const groups = Map.groupBy(items, ({ prompt: { text } }) =>
    text.slice(0, text.lastIndexOf("\n", text.lastIndexOf("\n") - 1)),
  );
  return [...groups].flatMap(([prefix, group]) => {
    const work = sum(group.map(({ prompt }) => prompt.text.length - prefix.length));
    const chains = Math.max(1, Math.min(sequences, Math.floor(work / (WORK_PER_PREFIX * prefix.length))));
    return [...Map.groupBy(group, (_, index) => index % chains).values()];
  });
}

/** The teacher under one style of prompt, for questions like `sample`. */
export function teacherScorer(
  teacher: Teacher,
  style: PromptStyle,
  sample: Question,
): Scorer<Prompt> & { shorten: (question: Question) => Question } {
  const { backend, usage, prompts } = teacher;
  const exampleLength = sample.examples ? prompts.exampleLength(sample, style) : 0;
  const shorten = (question: Question) => withShortExamples(question, exampleLength);
  return {
    shorten,
    backend,
    usage,
    readout: style.readout,
    write: (question) => prompts.write(shorten(question), style),
    read: (chains, signal) =>
      style.readout === "names"
        ? teacher.read(chainsByPrefix(chains.flat(), teacher.budget.maxSequences), signal, true)
        : teacher.read(chains, signal),
  };
}
