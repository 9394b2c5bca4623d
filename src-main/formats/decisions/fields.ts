import type { Decision } from "../../analysis/calibration/decision.ts";
import { calibratedProbabilities, type Calibrator } from "../../analysis/calibration/calibrator.ts";
import type { Fields } from "../tables/table.ts";

export interface DatasetField {
  name: string;
  type: "string" | "int64" | "float64";
  list?: true;
  meaning: string;
}

const FIELDS: DatasetField[] = [
  { name: "source", type: "string", meaning: "the dataset that the text came from" },
  {
    name: "type",
    type: "string",
    meaning: '`choice`, or `noul` for yes/no, whose options are always `["false", "true"]`',
  },
  { name: "instructions", type: "string", meaning: "the question" },
  { name: "state", type: "string", meaning: "the text, as far as the teacher read it" },
  { name: "options", type: "string", list: true, meaning: "the options, in canonical order" },
  {
    name: "option_descriptions",
    type: "string",
    list: true,
    meaning: "what the teacher was told about each option; empty where nothing",
  },
  { name: "gold", type: "string", meaning: "the right option, by the source's own label" },
  { name: "gold_index", type: "int64", meaning: "its index in `options`" },
  {
    name: "teacher_option_logprobs",
    type: "float64",
    list: true,
    meaning: "log-probability of each option's letter over the whole vocabulary, in canonical order",
  },
  { name: "teacher_temperature", type: "float64", meaning: "the temperature fitted for this row's (source, type)" },
  {
    name: "teacher_shift",
    type: "float64",
    meaning: "added to the score of `true` after dividing by the temperature; 0 for choice rows",
  },
  {
    name: "teacher_probs",
    type: "float64",
    list: true,
    meaning: "the soft label: `softmax(teacher_option_logprobs / teacher_temperature + [0, teacher_shift])`",
  },
  {
    name: "teacher_letter_mass",
    type: "float64",
    meaning: "the total probability that the teacher put on the offered letters",
  },
  {
    name: "display_perm",
    type: "int64",
    list: true,
    meaning: "for each position shown to the teacher, the canonical index of the option there",
  },
];

export function datasetFields(withDescriptions: boolean): DatasetField[] {
  return FIELDS.filter(({ name }) => withDescriptions || name !== "option_descriptions");
}

export function calibratedFields({ logprobs }: Decision, calibrator: Calibrator): Fields {
  return {
    teacher_temperature: calibrator.temperature,
    teacher_shift: calibrator.shift,
    teacher_probs: calibratedProbabilities(logprobs, calibrator),
  };
}
