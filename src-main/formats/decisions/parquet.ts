import { fileWriter, parquetWriteRows } from "hyparquet-writer";
import type { Fields } from "../tables/table.ts";
import type { DatasetField } from "./fields.ts";

type Schema = NonNullable<Parameters<typeof parquetWriteRows>[0]["schema"]>;

const PHYSICAL = {
  string: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  int64: { type: "INT64" },
  float64: { type: "DOUBLE" },
} as const;

function schemaOf({ name, type, list }: DatasetField): Schema {
  if (!list) return [{ name, ...PHYSICAL[type], repetition_type: "OPTIONAL" }];
  return [
    { name, converted_type: "LIST", repetition_type: "OPTIONAL", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", ...PHYSICAL[type], repetition_type: "OPTIONAL" },
  ];
}

export async function writeParquet(
  path: string,
  fields: DatasetField[],
  rows: AsyncIterable<Fields> | Iterable<Fields>,
): Promise<void> {
  const integers = fields.filter(({ type }) => type === "int64");
  async function* typedRows() {
    for await (const row of rows) {
      const typed = integers.map(({ name, list }) => [
        name,
        list ? (row[name] as number[]).map(BigInt) : BigInt(row[name] as number),
      ]);
      yield { ...row, ...(Object.fromEntries(typed) as Fields) };
    }
  }
  await parquetWriteRows({
    writer: fileWriter(path),
    rows: typedRows(),
    columns: fields.map(({ name }) => ({ name })),
    schema: [{ name: "root", num_children: fields.length }, ...fields.flatMap(schemaOf)],
    rowGroupSize: 10_000,
  });
}
