import { escapeMarkdown, markdownTable } from "./markdown.ts";

export interface TextTable {
  head: string[];
  rows: string[][];
}

/** A table as the command line, the window and the exported files all show it. */
export interface ReportTable extends TextTable {
  title: string;
  note: string;
  /** What some of the columns mean, by heading. */
  terms?: Record<string, string>;
}

export interface Report {
  title: string;
  findings: string[];
  tables: ReportTable[];
  notes: string[];
}

export interface Picture {
  title: string;
  svg: string;
}

const legend = ({ note, terms = {} }: ReportTable) =>
  [note, ...Object.entries(terms).map(([term, meaning]) => `${term}: ${meaning}`)].join(" ");

export function markdownReport({ title, findings, tables, notes }: Report): string {
  const blocks = [
    `# ${escapeMarkdown(title)}`,
    ...findings.map(escapeMarkdown),
    ...tables.flatMap((table) => [
      `## ${escapeMarkdown(table.title)}`,
      markdownTable(
        table.head.map(escapeMarkdown),
        table.rows.map((cells) => cells.map(escapeMarkdown)),
      ),
      escapeMarkdown(legend(table)),
    ]),
    "## Notes",
    notes.map((note) => `- ${escapeMarkdown(note)}`).join("\n"),
  ];
  return `${blocks.join("\n\n")}\n`;
}

const STYLE = `body{max-width:960px;margin:40px auto;padding:0 20px;background:#fff;color:#1b2028;font:15px/1.5 system-ui,sans-serif}
h2{margin:36px 0 8px;font-size:17px}svg{max-width:100%;height:auto}small{display:block;margin-top:8px;color:#5b6472}
table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}
th,td{padding:6px 12px 6px 0;border-bottom:1px solid #e2e5ea;text-align:left}`;

function element(tag: string, text: string): string {
  return `<${tag}>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</${tag}>`;
}

/** One file that needs no other, and runs no script. */
export function htmlReport({ title, findings, tables, notes }: Report, pictures: Picture[]): string {
  const row = (tag: string, cells: string[]) => `<tr>${cells.map((cell) => element(tag, cell)).join("")}</tr>`;
  return [
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    `${element("title", title)}<style>${STYLE}</style>${element("h1", title)}`,
    ...findings.map((finding) => element("p", finding)),
    ...pictures.map(({ title, svg }) => element("h2", title) + svg),
    ...tables.flatMap((table) => [
      `${element("h2", table.title)}<table>${row("th", table.head)}`,
      ...table.rows.map((cells) => row("td", cells)),
      `</table>${element("small", legend(table))}`,
    ]),
    `<h2>Notes</h2><ul>${notes.map((note) => element("li", note)).join("")}</ul></html>\n`,
  ].join("\n");
}
