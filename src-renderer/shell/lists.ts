import { computed } from "vue";
import type { CommandName } from "../../src-shared/commands.ts";
import { contents } from "../activity.ts";
import { count, counted, lastPart } from "../format.ts";

export interface List {
  page: string;
  title: string;
  /** Makes another. */
  command: CommandName;
  entries: { id: number; name: string; detail: string; isMinor?: boolean }[];
}

export const lists = computed((): List[] => {
  const { datasets = [], questions = [], labellings = [], studies = [], runs = [] } = contents.value ?? {};
  const scorerOf = (model = "imported") => lastPart(model).replace(/-Instruct|\.gguf$| \+ .*/g, "");
  return [
    {
      page: "datasets",
      title: "Datasets",
      command: "import",
      entries: datasets.map(({ id, name, rows }) => ({ id, name, detail: counted(rows, "row") })),
    },
    {
      page: "questions",
      title: "Questions",
      command: "question",
      entries: questions.map(({ id, name, optionCount, isNamed }) => ({
        id,
        name,
        detail: counted(optionCount, "option"),
        // Every label column is a question, and most are never opened.
        isMinor: !isNamed && !labellings.some(({ questionId }) => questionId === id),
      })),
    },
    {
      page: "labellings",
      title: "Labellings",
      command: "label",
      entries: labellings.map(({ id, name, question, rows, accepted, check }) => ({
        id,
        name: labellings.some((other) => other.name === name && other.question !== question)
          ? `${name}: ${question}`
          : name,
        detail: `${counted(rows, "row")} · ${accepted > 0 || check === 0 ? `${count(accepted)} accepted` : `${count(check)} to check`}`,
      })),
    },
    {
      page: "studies",
      title: "Studies",
      command: "study",
      entries: studies.map(({ id, name, models, testRows }) => ({
        id,
        name,
        detail: `${models > 0 ? counted(models, "model") : "curve only"} · ${counted(testRows, "row")}`,
      })),
    },
    {
      page: "runs",
      title: "Runs",
      command: "build",
      entries: runs.map(({ id, name, provenance, finishedAt, rows }) => ({
        id,
        name,
        detail: `${scorerOf(provenance.scorer?.model)} · ${finishedAt ? counted(rows, "row") : "unfinished"}`,
      })),
    },
  ];
});
