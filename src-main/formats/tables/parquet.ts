import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, toJson, type FileMetaData } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError } from "../../common/errors.ts";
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

export async function* readParquet(path: string): TableBatches {
  const file = await asyncBufferFromFile(path);
  try {
    const metadata = await parquetMetadataAsync(file);
    const classes = classNames(metadata);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
      yield rows.map((row, index) => {
        for (const [column, value] of Object.entries(row)) {
          if (typeof value === "bigint" && !Number.isSafeInteger(Number(value))) row[column] = String(value);
        }
        const fields = toJson(row) as Fields;
        for (const [column, names] of classes) fields[column] = names[fields[column] as number] ?? null;
        return { line: rowStart + index + 1, fields };
      });
      rowStart = rowEnd;
    }
  } catch (error) {
    throw new InputError(`${path} cannot be read as Parquet (${(error as Error).message}). Export it again.`);
  }
}
