import { classCentres, topOf } from "../../analysis/classifier/similarity.ts";
import type { Reporter } from "../../common/progress.ts";
import { rowProducts } from "../../numerics/multiply.ts";
import type { Workspace } from "../../store/workspace.ts";
import { embedTexts, type ChosenEncoder } from "./embed.ts";

/** Gives each text its `count` nearest classes, the nearest first. A class lies where its name and its texts do. */
export async function classRanker(
  workspace: Workspace,
  encoder: ChosenEncoder,
  { names, texts, gold }: { names: string[]; texts: string[]; gold: number[] },
  reporter: Reporter,
): Promise<(texts: string[], count: number) => Promise<number[][]>> {
  const known = await embedTexts(workspace, encoder, [...names, ...texts], reporter);
  const centres = classCentres(known.between(0, names.length), known.between(names.length), gold);
  return async (asked, count) => {
    const similarity = await rowProducts(await embedTexts(workspace, encoder, asked, reporter), centres);
    return asked.map((_, row) => topOf(similarity.row(row), count));
  };
}
