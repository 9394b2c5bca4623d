import { fixture, jsonl, scratch } from "./scratch.ts";

/** The rows that scipy was run on, as a dataset folder. */
export function referenceDataset(extra = {}) {
  const toRow = ({ source, type, gold, logprobs }) => {
    const options = type === "noul" ? ["false", "true"] : logprobs.map((_, index) => `option ${index}`);
    return { source, type, options, gold_index: gold, teacher_option_logprobs: logprobs, ...extra };
  };
  const { validation, test } = fixture("calibration.json");
  return scratch({ "validation.jsonl": jsonl(validation.map(toRow)), "test.jsonl": jsonl(test.map(toRow)) });
}
