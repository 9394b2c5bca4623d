import { InputError } from "../common/errors.ts";
import { byteSize } from "../../src-shared/wording.ts";

/** The part of a GGUF's metadata that sizes its cache. */
export interface AttentionShape {
  block_count?: number;
  embedding_length?: number;
  attention?: {
    head_count?: number | number[];
    head_count_kv?: number | number[];
    key_length?: number;
    value_length?: number;
  };
}

export interface KvBudget {
  bytes: number;
  bytesPerToken: number;
  maxSequences: number;
}

/** llama.cpp rounds each sequence's context up to a multiple of this. */
const STEP = 256;

/** Keys and values are float16. Head counts may be given for each layer; the largest stands for all. */
export function kvBytesPerToken({ block_count = 1, embedding_length = 1, attention = {} }: AttentionShape): number {
  const largest = (count: number | number[] = 1) => Math.max(1, ...[count].flat());
  const headSize = embedding_length / largest(attention.head_count);
  const perHead = (attention.key_length ?? headSize) + (attention.value_length ?? headSize);
  return 2 * block_count * largest(attention.head_count_kv ?? attention.head_count) * perHead;
}

/** The longest context that the budget holds. */
export function longestContext({ bytes, bytesPerToken }: KvBudget): number {
  const tokens = Math.floor(bytes / bytesPerToken / STEP) * STEP;
  if (tokens > 0) return tokens;
  throw new InputError(
    `A KV budget of ${byteSize(bytes)} is too small: this model needs ${byteSize(STEP * bytesPerToken)} or more. Raise --kv-budget.`,
  );
}

/** The smallest context that holds the prompts, in as many sequences as the budget allows. */
export function contextShape(budget: KvBudget, promptTokens: number): { contextSize: number; sequences: number } {
  // node-llama-cpp shifts the context as soon as its last cell is needed.
  const contextSize = Math.ceil((promptTokens + 1) / STEP) * STEP;
  return { contextSize, sequences: Math.min(budget.maxSequences, Math.floor(longestContext(budget) / contextSize)) };
}
