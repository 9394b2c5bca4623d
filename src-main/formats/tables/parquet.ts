import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from "node:zlib";
import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  toJson,
  type Compressors,
  type FileMetaData,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError } from "../../common/errors.ts";
import { sum } from "../../numerics/vectors.ts";
import { charactersIn, checkUnpacked, type Unpacked } from "./limits.ts";
import type { Fields, TableBatches } from "./table.ts";

interface HuggingFaceInfo {
  info?: { features?: Record<string, { _type?: string; names?: string[] }> };
}

/** Hugging Face stores class labels as numbers, and their names in the file's metadata. */
function classNames(metadata: FileMetaData): [column: string, names: string[]][] {
  const stored = metadata.key_value_metadata?.find(({ key }) => key === "huggingface")?.value;
  const features = (JSON.parse(stored ?? "{}") as HuggingFaceInfo).info?.features ?? {};
  return Object.entries(features).flatMap(([column, { _type, names }]) =>
    _type === "ClassLabel" && names ? [[column, names]] : [],
  );
}

const LIMIT = { bytes: 1e9, cells: 50e6 };
const BATCH = 5000;

/** Pages say their own size, which need not be what the footer said. */
function boundedCompressors(check: (bytes: number) => void): Compressors {
  const bounded =
    (unpack: (input: Uint8Array, options: { maxOutputLength: number }) => Uint8Array) =>
    (input: Uint8Array, length: number) =>
      new Uint8Array(unpack(input, { maxOutputLength: Math.max(1, length) }));
  const all = {
    ...compressors,
    GZIP: bounded(gunzipSync),
    BROTLI: bounded(brotliDecompressSync),
    ZSTD: bounded(zstdDecompressSync),
  };
  let total = 0;
  return Object.fromEntries(
    Object.entries(all).map(([codec, unpack]) => [
      codec,
      (input: Uint8Array, length: number) => (check((total += length)), unpack(input, length)),
    ]),
  );
}

function toFields(row: Fields, classes: ReturnType<typeof classNames>): Fields {
  for (const [column, value] of Object.entries(row)) {
    if (typeof value === "bigint" && !Number.isSafeInteger(Number(value))) row[column] = String(value);
  }
  const fields = toJson(row) as Fields;
  for (const [column, names] of classes) fields[column] = names[fields[column] as number] ?? null;
  return fields;
}

export async function* readParquet(path: string): TableBatches {
  const file = await asyncBufferFromFile(path);
  const check = (found: Partial<Unpacked>) =>
    checkUnpacked(`A row group of ${path}`, found, LIMIT, "Write it again with a smaller row_group_size.");
  try {
    const metadata = await parquetMetadataAsync(file);
    const classes = classNames(metadata);
    for (const { columns, num_rows } of metadata.row_groups) {
      const total = (size: "num_values" | "total_uncompressed_size") =>
        sum(columns.map(({ meta_data }) => Number(meta_data?.[size] ?? 0)));
      check({ bytes: total("total_uncompressed_size"), cells: Math.max(total("num_values"), Number(num_rows)) });
    }
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({
        file,
        metadata,
        compressors: boundedCompressors((bytes) => check({ bytes })),
        rowStart,
        rowEnd,
      });
      check({ bytes: charactersIn(rows) });
      for (let from = 0; from < rows.length; from += BATCH)
        yield rows
          .slice(from, from + BATCH)
          .map((row, index) => ({ line: rowStart + from + index + 1, fields: toFields(row, classes) }));
      rowStart = rowEnd;
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${path} cannot be read as Parquet (${(error as Error).message}). Export it again.`);
  }
}
