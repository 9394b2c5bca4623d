import type { z } from "zod";
import { InputError } from "../common/errors.ts";
import { readJsonFile } from "./tables/json.ts";

export function describeIssue({ issues: [{ path, message }] }: z.ZodError): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}

export async function readCheckedJson<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  const checked = schema.safeParse(await readJsonFile(path));
  if (!checked.success) throw new InputError(`${path}: ${describeIssue(checked.error)}`);
  return checked.data;
}
