import { findSource, readLabelledTexts } from "../src-main/formats/labelled-texts.ts";
import { tableWriter } from "../src-main/formats/tables/write.ts";
import { createRandom, shuffled } from "../src-main/numerics/random.ts";
import { range } from "../src-main/numerics/vectors.ts";
import { labelled } from "./measure.ts";

const ENDINGS = ["", " now", "?", " pls", "!"];

/** Different short texts: CLINC150's, each under several endings. The first `labels` keep their label. */
export async function writeShortTexts(path: string, count: number, labels: number): Promise<void> {
  const all = shuffled(
    (await Array.fromAsync(readLabelledTexts(await findSource(labelled("clinc150")), {}))).flat(),
    createRandom("labelling"),
  );
  const rowAt = (row: number) => {
    const [{ text, label }, round] = [all[row % all.length], Math.floor(row / all.length)];
    return { text: text + (ENDINGS[round] ?? ` ${round}`), label: row < labels ? label : null };
  };
  await tableWriter(path)({ columns: ["text", "label"], rows: () => range(count).values().map(rowAt) });
}
