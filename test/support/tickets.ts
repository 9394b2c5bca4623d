import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { sampleFolder } from "../../src-main/common/paths.ts";

export const TICKETS = join(sampleFolder, "tickets.csv");

export const readCsv = (path) => Papa.parse(readFileSync(path, "utf8"), { header: true, skipEmptyLines: true }).data;
export const writeCsv = (path, rows) => (writeFileSync(path, Papa.unparse(rows)), path);

export const tickets = readCsv(TICKETS);
const labels = readCsv(join(sampleFolder, "tickets-truth.csv"));
const truth = new Map(tickets.map(({ text }, row) => [text, labels[row].label]));

export const truthOf = ({ text }) => truth.get(text);
export const CLASSES = [...new Set(truth.values())].sort();
export const having = (decision, rows) => rows.filter((row) => row.decision === decision);
export const accuracyOf = (rows) => rows.filter((row) => row.predicted === truthOf(row)).length / rows.length;

/** As a reviewer would: the check rows get their true labels, or whatever `answer` gives. */
export const checked = (rows, answer = truthOf) =>
  rows.map((row, at) => (row.decision === "check" ? { ...row, label: answer(row, at) } : row));
