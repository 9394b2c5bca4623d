import { labelKey } from "../../analysis/labels.ts";
import { InputError } from "../../common/errors.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { findSource, readLabelledTexts, type ReadingOptions } from "../labelled-texts.ts";

const MAX_EXAMPLES = 2000;

/** Reads `--examples`: a table of texts, each labelled with one of the options. */
export async function readExamples(
  path: string,
  options: string[] | undefined,
  reading: ReadingOptions,
): Promise<{ text: string; option: number }[]> {
  if (!options) throw new InputError("Examples need options that are the same in every row. Leave out --examples.");
  const indexes = new Map(options.map((name, option) => [labelKey(name), option]));
  const examples: { text: string; option: number }[] = [];
  for await (const rows of readLabelledTexts(await findSource(path), reading)) {
    for (const { text, label } of rows) {
      if (!text)
        throw new InputError(`${path}: example ${examples.length + 1} has no text. Give it one, or remove the row.`);
      const option = indexes.get(labelKey(label ?? ""));
      if (option === undefined)
        throw new InputError(
          `${path}: the example ${quote(text)} has the label ${quote(label ?? undefined)}. Give it one of ${quoteAll(options)}, or name every option with --options.`,
        );
      if (examples.push({ text, option }) > MAX_EXAMPLES)
        throw new InputError(
          `${path} has over ${MAX_EXAMPLES} rows, all of which would go into the prompt. Keep one or two for each option.`,
        );
    }
  }
  if (examples.length === 0) throw new InputError(`${path} has no examples.`);
  return examples;
}
