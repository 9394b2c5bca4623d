import type { Reporter } from "../../common/progress.ts";
import type { EncoderSettings } from "../../models/encoder-settings.ts";
import type { LocalModel } from "../../models/library.ts";
import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import type { Encoder } from "../../scoring/encoder.ts";
import { addEmbeddings, clearEmbeddings, embeddingFinder } from "../../store/embeddings.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";

/** An encoder that is on disk and identified, but not yet loaded. */
export interface ChosenEncoder {
  /** Fit for a report: no path on this machine. */
  name: string;
  local: LocalModel;
  settings: EncoderSettings;
  /** Digest of all that decides its vectors. */
  key: string;
}

/** Texts are tokenized, embedded and saved this many characters at a time. */
const CHARACTERS_IN_HAND = 400_000;

let latest: { key: string; encoder: Encoder } | undefined;

/** The last encoder stays loaded on its thread. */
export async function loadEncoder({ local, settings, key }: ChosenEncoder, reporter: Reporter): Promise<Encoder> {
  if (latest?.key === key) return latest.encoder;
  const encoder = await (await import("../../scoring/encoder.ts")).Encoder.load(local, settings);
  await latest?.encoder.dispose();
  latest = { key, encoder };
  if (encoder.runtime !== "native")
    reporter.note('Embedding in WebAssembly, which is several times slower. See "The encoder" in docs/models.md.');
  return encoder;
}

/** One row for each text. Only those that the workspace has not seen are embedded, and saved as they are. */
export async function embedTexts(
  workspace: Workspace,
  chosen: ChosenEncoder,
  texts: string[],
  reporter: Reporter,
): Promise<Matrix32> {
  let vectors: Matrix32 | undefined;
  const place = (row: number, vector: Float32Array) =>
    (vectors ??= Matrix.float32(texts.length, vector.length)).row(row).set(vector);
  const find = embeddingFinder(workspace, chosen.key);
  const missing = new Map<string, number[]>();
  texts.forEach((text, row) => {
    const known = find(text);
    if (known) place(row, known);
    else if (!missing.get(text)?.push(row)) missing.set(text, [row]);
  });
  // Texts of like length make full batches.
  const waiting = [...missing.keys()].sort((first, second) => second.length - first.length);
  const effort = waiting.reduce((total, text) => total + text.length, 0);
  for (let effortDone = 0; waiting.length > 0;) {
    const [batch, done] = [[] as string[], missing.size - waiting.length];
    let inHand = 0;
    while (waiting.length > 0 && inHand < CHARACTERS_IN_HAND)
      inHand += batch[batch.push(waiting.pop() as string) - 1].length;
    const embedded = await (
      await loadEncoder(chosen, reporter)
    ).embed(batch, (share) =>
      reporter.progress({
        stage: "Embedding",
        done: Math.round(done + share * batch.length),
        total: missing.size,
        unit: "rows",
        share: (effortDone + share * inHand) / effort,
      }),
    );
    addEmbeddings(workspace, chosen.key, batch, embedded);
    batch.forEach((text, index) => missing.get(text)?.forEach((row) => place(row, embedded[index])));
    effortDone += inHand;
  }
  return vectors ?? Matrix.float32(0, 0);
}

export function forgetEmbeddings({ workspace }: { workspace: string }): Promise<{ removed: number }> {
  return withWorkspace(workspace, (opened) => ({ removed: clearEmbeddings(opened) }));
}
