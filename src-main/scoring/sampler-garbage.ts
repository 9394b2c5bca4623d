import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** llama.cpp's `llama_token_data`: an id, a logit and a probability. */
const BYTES_PER_TOKEN = 12;

/**
 * node-llama-cpp gives every evaluation a native array as long as the vocabulary, and frees it only in a full garbage
 * collection. V8 cannot see those bytes, so left alone they pile up by the gigabyte. Call the result after each evaluation.
 */
export function samplerSweeper(vocabularySize: number, limitBytes: number): () => void {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  let waiting = 0;
  return () => {
    waiting += vocabularySize * BYTES_PER_TOKEN;
    if (waiting < limitBytes) return;
    waiting = 0;
    collect();
  };
}
