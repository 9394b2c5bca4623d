import type { z } from "zod";
import { InputError } from "../common/errors.ts";
import { quote } from "../../src-shared/wording.ts";

/** Parses a call's input. A fault is named as its command-line flag is. */
export function checkInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const checked = schema.safeParse(input, { reportInput: true });
  if (checked.success) return checked.data;
  const [{ path, message, input: value }] = checked.error.issues;
  const name = String(path[0] ?? "input").replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  throw new InputError(`${name} cannot be ${quote(value)}: ${message.replace(/^Invalid \w+: /, "")}.`);
}
