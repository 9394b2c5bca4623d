import type { GroupReport } from "../../analysis/calibration/groups.ts";
import { yesNoQuestion } from "../../analysis/calibration/questions.ts";
import { SPLITS, type Split } from "../../common/splits.ts";
import { counted } from "../../../src-shared/wording.ts";
import { codeBlock, escapeMarkdown, markdownTable } from "../markdown.ts";
import type { DatasetField } from "./fields.ts";
import type { TextTable } from "../report.ts";
import { calibrationTable, uncertaintyTable } from "./tables.ts";

export const CARD_MARK = "<!-- Written by Credence. -->";

export interface SplitCounts {
  rows: number;
  /** Left out for low letter mass. */
  dropped: number;
  /** Kept, with a text that was cut to fit the context. */
  cut: number;
}

export interface SourceCredit {
  name: string;
  licence?: string;
  credit?: string;
}

/** How a dataset was scored. A refitted folder cannot say. */
export interface CardMethod {
  teacher: string;
  backends: string[];
  seed: number;
  /** The encoder that chose the distractors, where they are not random. */
  distractorEncoder?: string;
  minLetterMass: number;
  prompt: string;
  sources: SourceCredit[];
}

export interface CardFacts {
  title: string;
  format: string;
  fields: DatasetField[];
  splits: Record<Split, SplitCounts>;
  groups: GroupReport[];
  method?: CardMethod;
}

const list = (items: string[]) => items.map((item) => `- ${item}`).join("\n");
const table = ({ head, rows }: TextTable) =>
  markdownTable(
    head,
    rows.map((cells) => cells.map(escapeMarkdown)),
  );

function frontMatter({ format, splits }: CardFacts): string {
  // `datasets` refuses an empty split.
  const files = SPLITS.filter((split) => splits[split].rows > 0).map(
    (split) => `  - split: ${split}\n    path: ${split}.${format}\n`,
  );
  return `---\ntask_categories:\n- text-classification\n- multiple-choice\ntags:\n- calibration\n- soft-labels\nconfigs:\n- config_name: default\n  data_files:\n${files.join("")}---`;
}

function splitTable({ splits, method }: CardFacts): string {
  const head = method ? ["split", "rows", "dropped for low letter mass", "texts cut to fit"] : ["split", "rows"];
  return markdownTable(
    head,
    SPLITS.map((split) =>
      [split, splits[split].rows, splits[split].dropped, splits[split].cut].slice(0, head.length).map(String),
    ),
  );
}

function scoringSteps({ teacher, backends, seed, minLetterMass, distractorEncoder }: CardMethod): string[] {
  const distractors = distractorEncoder
    ? `the other labels that ${escapeMarkdown(distractorEncoder)} puts nearest to the text`
    : "random distractors";
  return [
    `Rows are sampled at random (seed ${seed}) from each source's own splits. A split that a source lacks is drawn from its other rows, with no text in two of them.`,
    `About 70% become a choice between the gold label and ${distractors}, 3 to 8 options where the source has that many. The rest ask yes or no about one label, which is the gold one half the time.`,
    `The teacher, ${escapeMarkdown(teacher)} on ${escapeMarkdown(backends.join(" and "))}, reads each question once. Its log-probabilities for the answer letters are recorded, and nothing is generated.`,
    `Rows where the letters hold less than ${minLetterMass} of the probability are dropped.`,
  ];
}

function promptBlocks({ prompt }: CardMethod): string[] {
  const [no, yes] = yesNoQuestion("LABEL").wordings;
  return [
    `The exact prompt, with a row's parts in braces. A yes/no row's options are shown as “${no}” and “${yes}”.`,
    codeBlock(prompt),
  ];
}

const CALIBRATION_STEP =
  "One temperature for each (source, type), with a shift for yes/no rows, minimises log loss on the validation split and is applied to every row. A group with under 30 validation rows takes the fit of all groups of its type (`pooled`), and is left as it is if those too have under 30 (`none`).";

function sourceList({ method, groups }: CardFacts): string {
  if (!method) {
    return list(
      [...new Set(groups.map(({ source }) => source))].map(
        (name) => `${escapeMarkdown(name)}: licence and credit as in the dataset that was refitted.`,
      ),
    );
  }
  return markdownTable(
    ["source", "licence", "credit"],
    method.sources.map(({ name, licence, credit }) =>
      [name, licence ?? "not stated", credit ?? "not stated"].map(escapeMarkdown),
    ),
  );
}

function limitations({ groups, splits }: CardFacts): string {
  const cut = SPLITS.reduce((total, split) => total + splits[split].cut, 0);
  return list([
    ...groups.flatMap(({ source, type, verdicts }) =>
      verdicts.map(({ message }) => escapeMarkdown(`${source}, ${type}: ${message}`)),
    ),
    ...(cut > 0
      ? [`The teacher read only the start of ${counted(cut, "text")}, but the gold labels were given to the whole.`]
      : []),
    "The soft labels are model-labelled. They show one teacher's judgement, with its biases and its quantisation, and say nothing of how people disagree.",
    "Calibration holds for a group on average. A single row can be far off, and so can texts unlike these.",
    "A few distractors make a question easier than choosing among all of a source's labels.",
    "The gold labels keep whatever mistakes their sources have.",
  ]);
}

export function datasetCard(facts: CardFacts): string {
  const { title, fields, groups, method } = facts;
  const steps = [...(method ? scoringSteps(method) : []), CALIBRATION_STEP];
  const blocks = [
    frontMatter(facts),
    CARD_MARK,
    `# ${escapeMarkdown(title)}`,
    "Multiple-choice and yes/no questions about texts. Each has its source's gold label, a language model's calibrated soft label, and the raw scores needed to calibrate it another way.",
    "## Splits",
    splitTable(facts),
    "## Fields",
    markdownTable(
      ["field", "meaning"],
      fields.map(({ name, meaning }) => [`\`${name}\``, meaning]),
    ),
    "## Method",
    steps.map((step, index) => `${index + 1}. ${step}`).join("\n"),
    ...(method ? promptBlocks(method) : []),
    "## Calibration on the test split",
    "ECE is the expected calibration error over ten equal bins of the top probability. “Dial only” fits a temperature with no shift. Only a shift can change accuracy.",
    table(calibrationTable(groups)),
    "Brackets hold 95% intervals: Wilson's for accuracy, and bootstrapped for the rest. “ECE if perfect” is what a perfectly calibrated model would show on as many rows, from noise alone.",
    table(uncertaintyTable(groups)),
    "## Sources",
    sourceList(facts),
    "## Limitations",
    limitations(facts),
    "## Usage",
    '```python\nfrom datasets import load_dataset\n\ndataset = load_dataset("path/to/this/folder")\n```',
  ];
  return `${blocks.join("\n\n")}\n`;
}
