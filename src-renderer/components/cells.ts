import { h, type VNode } from "vue";
import { figure, span } from "../format.ts";
import TermHint from "./TermHint.vue";

/** A column title that explains itself on hover. */
export const explained = (term: string, meaning: string) => (): VNode => h(TermHint, { term, meaning });

/** A figure above its interval. */
export function estimate(value: number | null | undefined, interval: [number, number] | null | undefined): VNode {
  return h("div", [
    figure(value),
    interval && h("div", { class: "small muted", style: "white-space: nowrap" }, span(interval)),
  ]);
}
