import { hash } from "node:crypto";
import type { Workspace } from "./workspace.ts";

const keyOf = (encoder: string, text: string) => hash("sha256", encoder + text, "buffer").subarray(0, 16);

/** Looks up a text's vector under one encoder. */
export function embeddingFinder(workspace: Workspace, encoder: string): (text: string) => Float32Array | undefined {
  const select = workspace.prepare<[Buffer], Buffer>("SELECT vector FROM embeddings WHERE key = ?").pluck();
  return (text) => {
    const bytes = select.get(keyOf(encoder, text));
    return bytes && new Float32Array(new Uint8Array(bytes).buffer);
  };
}

export function addEmbeddings(workspace: Workspace, encoder: string, texts: string[], vectors: Float32Array[]): void {
  const insert = workspace.prepare("INSERT OR IGNORE INTO embeddings VALUES (?, ?)");
  const add = workspace.transaction(() =>
    texts.forEach((text, index) => insert.run(keyOf(encoder, text), vectors[index])),
  );
  add.immediate();
}

export function clearEmbeddings(workspace: Workspace): number {
  return workspace.prepare("DELETE FROM embeddings").run().changes;
}
