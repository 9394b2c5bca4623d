import type { RowFilter } from "../src-main/analysis/dataset/catalogue.ts";

/** What a command takes in place of a file, to use a dataset that the workspace holds: `dataset:3`. */
export function datasetAddress(id: number, filter?: RowFilter): string {
  return `dataset:${id}${filter ? `:${JSON.stringify(filter)}` : ""}`;
}

/** The filter is as it was typed, and still to be checked. */
export function readDatasetAddress(given: string): { id: number; filter: string | undefined } | undefined {
  const found = /^dataset:(\d+)(?::(.*))?$/s.exec(given);
  return found ? { id: Number(found[1]), filter: found.at(2) } : undefined;
}
