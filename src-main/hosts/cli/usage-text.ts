import type { Output } from "../../api/index.ts";
import { counted } from "../../../src-shared/wording.ts";

export function usageText({ usage, backends }: Pick<Output<"build">, "usage" | "backends">): string {
  if (usage.prompts === 0) return `Scored nothing: the workspace held every score, made on ${backends.join(" and ")}.`;
  const rate = Math.round(usage.evaluatedTokens / usage.seconds);
  const reused = Math.round(100 * (1 - usage.evaluatedTokens / usage.promptTokens));
  return `Scored ${counted(usage.prompts, "prompt")} on ${backends.join(" and ")}, at ${rate} tokens/s; ${reused}% of their tokens came from the cache.`;
}
