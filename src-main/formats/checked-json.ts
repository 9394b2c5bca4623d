import { z } from "zod";
import { InputError } from "../common/errors.ts";
import { readJsonFile } from "./tables/json.ts";
import { isFields } from "./tables/table.ts";

/** An object, read as its entries: a key may be "__proto__", which zod drops from records. */
export function entriesOf<Value>(value: z.ZodType<Value>): z.ZodType<[string, Value][]> {
  return z
    .custom<object>(isFields, "must be an object")
    .transform((given): unknown => Object.entries(given))
    .pipe(z.array(z.tuple([z.string(), value])));
}

export function describeIssue({ issues: [{ path, message }] }: z.ZodError): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}

export async function readCheckedJson<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  const checked = schema.safeParse(await readJsonFile(path));
  if (!checked.success) throw new InputError(`${path}: ${describeIssue(checked.error)}`);
  return checked.data;
}
