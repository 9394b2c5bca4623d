import { z } from "zod";
import type { Service } from "../workflows/serving/service.ts";
import { checkInput } from "./check-input.ts";
import { encoder, nameOrPath, teacher, type Context } from "./handler.ts";

const options = z.strictObject({ ...teacher, policy: z.array(nameOrPath).default([]), encoder: encoder.optional() });

/** Not in the table of handlers: it lasts as long as its host's server, and gives no data back. */
export async function withService(
  input: unknown,
  context: Context,
  work: (service: Service) => Promise<void>,
): Promise<void> {
  const checked = checkInput(options, input);
  return (await import("../workflows/serving/service.ts")).withService(checked, context, work);
}
