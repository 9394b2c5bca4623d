import { NButton } from "naive-ui";
import { h, type VNode } from "vue";
import { figure, signed, span } from "../format.ts";
import TermHint from "./TermHint.vue";

/** A column title that explains itself on hover. */
export const explained = (term: string, meaning: string) => (): VNode => h(TermHint, { term, meaning });

export function stacked(main: string, detail: string | undefined): VNode {
  return h("div", [main, detail && h("div", { class: "small muted", style: "white-space: nowrap" }, detail)]);
}

/** A figure above its interval. */
export function estimate(value: number | null | undefined, interval: [number, number] | null | undefined): VNode {
  return stacked(figure(value), interval ? span(interval) : undefined);
}

/** A paired difference above its interval. */
export function gain({ difference, interval }: { difference: number; interval: [number, number] }): VNode {
  return stacked(signed(difference), interval.map((end) => signed(end)).join(" to "));
}

export function link(text: string, onClick: () => void): VNode {
  return h(NButton, { text: true, type: "primary", class: "link", onClick }, () => text);
}
