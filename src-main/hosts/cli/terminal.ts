import { describeProgress, progressTimer, type Reporter } from "../../common/progress.ts";
import type { Report } from "../../formats/report.ts";

/** A terminal gets one line that is redrawn; a log gets a new line now and then. */
const QUIET_MILLISECONDS = process.stderr.isTTY ? 100 : 5000;

/** Users' text may hold escape sequences, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ");
}

export function terminalReporter(signal: AbortSignal): Reporter & { clear: () => void } {
  const { stderr } = process;
  const timed = progressTimer();
  let shownAt = Date.now();
  const clear = () => void (stderr.isTTY && stderr.cursorTo(0) && stderr.clearLine(0));
  return {
    clear,
    note: (message) => {
      clear();
      stderr.write(`${printable(message)}\n`);
    },
    progress: (progress) => {
      signal.throwIfAborted();
      const line = printable(describeProgress(timed(progress)));
      const isAnnouncement = stderr.isTTY && progress.done === 0;
      if (Date.now() - shownAt < QUIET_MILLISECONDS && !isAnnouncement) return;
      shownAt = Date.now();
      clear();
      stderr.write(stderr.isTTY ? line.slice(0, stderr.columns - 1) : `${line}\n`);
    },
  };
}

/** Aligns a table's columns: numbers to the right, words to the left. */
export function textTable({ head, rows }: { head: string[]; rows: (string | number)[][] }): string {
  const lines = [head, ...rows].map((cells) => cells.map((cell) => String(cell).replace(/\s+/g, " ")));
  const padders = head.map((_, column) => {
    const width = lines.reduce((widest, cells) => Math.max(widest, cells[column].length), 0);
    const isNumeric = lines.slice(1).every((cells) => /^[-−+–<\d][^T/]*$/.test(cells[column]));
    return (cell: string) => (isNumeric ? cell.padStart(width) : cell.padEnd(width));
  });
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => padders[column](cell))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function reportText({ findings, tables, notes }: Omit<Report, "title">): string {
  const sections = tables.map((table) => `${table.title}\n${textTable(table)}`);
  return [...sections, notes.join("\n"), findings.join("\n")].filter(Boolean).join("\n\n");
}

export function listText(noun: string, head: string[], rows: (string | number)[][]): string {
  return rows.length === 0 ? `The workspace has no ${noun}.` : textTable({ head, rows });
}
