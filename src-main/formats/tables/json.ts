import { readFile, stat } from "node:fs/promises";
import { InputError } from "../../common/errors.ts";
import { byteSize, quote } from "../../../src-shared/wording.ts";
import { isNestedTooDeep, MAX_NESTING, MAX_ROW_LENGTH } from "./limits.ts";
import { isFields, lineError, type TableBatches, type TableOptions, type TableRow } from "./table.ts";
import { readText } from "./text.ts";

const MAX_DOCUMENT_BYTES = 256e6;

const TOO_DEEP = `is nested more than ${MAX_NESTING} deep, which is the limit. Flatten it.`;

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

/** An integer too long for a double, such as a tweet's id, is kept as its digits. */
function parseExactly(text: string): unknown {
  if (!LONG_INTEGER.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value: unknown, { source = "" }: { source?: string } = {}) =>
    /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value,
  );
}

function toRow(path: string, line: number, value: unknown): TableRow {
  if (!isFields(value)) throw lineError(path, line, `a row must be an object with named fields, not ${quote(value)}.`);
  return { line, fields: value };
}

function parseLine(path: string, line: number, text: string, parse: (text: string) => unknown): unknown {
  if (isNestedTooDeep(text)) throw lineError(path, line, `the row ${TOO_DEEP}`);
  try {
    return parse(text);
  } catch (error) {
    const remedy = /\b(NaN|Infinity)\b/.test(text)
      ? "NaN and Infinity are not JSON: write a finite number."
      : "Each line must hold one whole object.";
    throw lineError(path, line, `this is not JSON (${(error as Error).message}). ${remedy}`);
  }
}

async function* lineRows(path: string, chunks: AsyncIterable<string>): TableBatches {
  let pending = "";
  let line = 0;
  const parse = (texts: string[], parser = parseExactly) => {
    const rows: TableRow[] = [];
    for (const text of texts) {
      line++;
      if (text.trim() !== "") rows.push(toRow(path, line, parseLine(path, line, text, parser)));
    }
    return rows;
  };
  for await (const chunk of chunks) {
    const texts = chunk.split("\n");
    texts[0] = pending + texts[0];
    pending = texts.pop() ?? "";
    yield parse(texts, LONG_INTEGER.test(texts[0] ?? "") || LONG_INTEGER.test(chunk) ? parseExactly : JSON.parse);
    if (pending.length > MAX_ROW_LENGTH)
      throw lineError(path, line + 1, "the line is longer than 16 MiB. Each line must hold one object.");
  }
  yield parse([pending]);
}

async function* documentRows(path: string, chunks: AsyncIterable<string>): TableBatches {
  const { size } = await stat(path);
  if (size > MAX_DOCUMENT_BYTES) {
    throw new InputError(
      `${path} is one JSON document of ${byteSize(size)}, and the limit is ${byteSize(MAX_DOCUMENT_BYTES)}. Save it as JSON Lines, which has none.`,
    );
  }
  const document = parseDocument(path, (await Array.fromAsync(chunks)).join(""));
  // An object that only wraps the rows, such as {"data": […]}, stands for them.
  const lists: unknown[][] = (isFields(document) ? Object.values(document) : [document]).filter(Array.isArray);
  if (lists.length !== 1) throw new InputError(`${path} must hold one list of rows, or one object on each line.`);
  yield lists[0].map((value, index) => toRow(path, index + 1, value));
}

function parseDocument(path: string, text: string): unknown {
  if (isNestedTooDeep(text)) throw new InputError(`${path} ${TOO_DEEP}`);
  try {
    return parseExactly(text);
  } catch (error) {
    throw new InputError(`${path} is not valid JSON: ${(error as Error).message}.`);
  }
}

/** A JSON array or JSON Lines. People save both under both extensions, so the content decides. */
export async function* readJsonRows(path: string, { encoding }: TableOptions): TableBatches {
  const chunks = readText(path, encoding);
  const first = await chunks.next();
  const head = first.done ? "" : first.value;
  async function* whole() {
    yield head;
    yield* chunks;
  }
  const isDocument = /^\s*(\[|\{\s*\n|\{\s*"\w+"\s*:\s*\[\s*\{)/.test(head) && !/^\s*\{.*\}\s*\n\s*\{/.test(head);
  try {
    yield* isDocument ? documentRows(path, whole()) : lineRows(path, whole());
  } finally {
    await chunks.return(undefined);
  }
}

/** A settings file. Python writes a bare NaN where a number failed; it is read as null. */
export async function readJsonFile(path: string): Promise<unknown> {
  const text = new TextDecoder().decode(await readFile(path));
  return parseDocument(
    path,
    text.replace(/"(?:[^"\\]|\\.)*"|\bNaN\b/g, (token) => (token === "NaN" ? "null" : token)),
  );
}
