import yauzl from "yauzl";
import type { Unpacked } from "./limits.ts";

const CELL_OR_ROW = /<(?:\w+:)?(?:c|row)\s[^<>]{0,200}?\br=["']([A-Z]*)(\d+)/g;
/** Longer than that pattern's matches, which a chunk's end may split. */
const OVERLAP = 250;

const columnNumber = (letters: string) =>
  [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

/**
 * Tells `check` how much a workbook holds, before it is parsed. A sheet counts from its first cell to its furthest,
 * since the reader fills the gaps.
 */
export async function measureWorkbook(path: string, check: (soFar: Unpacked) => void): Promise<void> {
  const zip = await yauzl.openPromise(path);
  const found = { bytes: 0, cells: 0 };
  for await (const entry of zip.eachEntry()) {
    if (!/\.(xml|rels)$/i.test(entry.fileName)) continue;
    // The stream fails if it gives more than the entry claims.
    found.bytes += entry.uncompressedSize;
    check(found);
    let [rows, letters, tail] = [0, "", ""];
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      const text = tail + (chunk as Buffer).toString("latin1");
      for (const [, column, row] of text.matchAll(CELL_OR_ROW)) {
        rows = Math.max(rows, Number(row));
        if (column.length > letters.length || (column.length === letters.length && column > letters)) letters = column;
      }
      tail = text.slice(-OVERLAP);
    }
    found.cells += rows * Math.max(1, columnNumber(letters));
    check(found);
  }
}
