import { inject, type InjectionKey } from "vue";
import type { Input, Output } from "./api.ts";

export type Setup = Input<"orders.overview">["setup"];
export type Overview = Output<"orders.overview">;
export type Selection = Input<"orders.rows">["selection"];

type ShowRows = (title: string, selection: Selection) => void;

export const SHOW_ROWS: InjectionKey<ShowRows> = Symbol();

/** Opens the rows behind a bar, bin, cell or point. */
export function useShowRows(): ShowRows {
  return inject(SHOW_ROWS) as ShowRows;
}
