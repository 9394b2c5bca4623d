import Papa from "papaparse";
import { escapeMarkdown, markdownTable } from "./markdown.ts";
import type { TextTable } from "./report.ts";
import { guardFormula } from "./tables/formulas.ts";

const LATEX: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "[": "{[}",
  "*": "{*}",
  "–": "--",
  "−": "$-$",
  "±": "$\\pm$",
  "→": "$\\to$",
};

const escapeLatex = (text: string) =>
  text.replace(/\s+/g, " ").replace(/[\\~^<>|[*–−±→&%$#_{}]/g, (character) => LATEX[character] ?? `\\${character}`);

/** A table as it is shown, in a form to paste elsewhere. */
export function tableText({ head, rows }: TextTable, format: "csv" | "md" | "tex"): string {
  if (format === "csv") return `\uFEFF${Papa.unparse([head, ...rows].map((cells) => cells.map(guardFormula)))}\r\n`;
  if (format === "md")
    return `${markdownTable(
      head.map(escapeMarkdown),
      rows.map((cells) => cells.map(escapeMarkdown)),
    )}\n`;
  const line = (cells: string[]) => `${cells.map(escapeLatex).join(" & ")} \\\\`;
  return [
    `\\begin{tabular}{l${"r".repeat(head.length - 1)}}`,
    "\\hline",
    line(head),
    "\\hline",
    ...rows.map(line),
    "\\hline",
    "\\end{tabular}\n",
  ].join("\n");
}
