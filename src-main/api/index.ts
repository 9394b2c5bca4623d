import type { z } from "zod";
import { InputError, toFailure, type Failure } from "../common/errors.ts";
import { quote } from "../../src-shared/wording.ts";
import { checkInput } from "./check-input.ts";
import { datasetHandlers } from "./datasets.ts";
import { decisionHandlers } from "./decisions.ts";
import type { Context, Handler } from "./handler.ts";
import { jobHandlers } from "./jobs.ts";
import { labellingHandlers } from "./labelling.ts";
import { machineHandlers } from "./machine.ts";
import { orderHandlers } from "./orders.ts";
import { questionHandlers } from "./questions.ts";
import { storedHandlers } from "./stored.ts";
import { windowHandlers } from "./window.ts";
import { worthHandlers } from "./worth.ts";

/** Every call that gives an answer. The command line, the window and the loopback server all go through it. */
const handlers = {
  ...decisionHandlers,
  ...orderHandlers,
  ...worthHandlers,
  ...labellingHandlers,
  ...datasetHandlers,
  ...questionHandlers,
  ...windowHandlers,
  ...storedHandlers,
  ...machineHandlers,
  ...jobHandlers,
};

export type HandlerName = keyof typeof handlers;
export type Input<Name extends HandlerName> = z.input<(typeof handlers)[Name]["input"]>;
export type Output<Name extends HandlerName> = Awaited<ReturnType<(typeof handlers)[Name]["run"]>>;
export type Reply = { output: unknown } | { failure: Failure };

export async function call<Name extends HandlerName>(
  name: Name,
  input: Input<Name>,
  context: Context,
): Promise<Output<Name>> {
  if (!Object.hasOwn(handlers, name)) throw new InputError(`Credence has no call ${quote(name)}.`);
  const { input: schema, run } = handlers[name] as unknown as Handler<z.ZodType, Output<Name>>;
  return run(checkInput(schema, input), context);
}

/** A call from the page, which follows progress through the workspace and gets errors as data. */
export async function answer(name: string, input: unknown, workspace: string, signal: AbortSignal): Promise<Reply> {
  const context = { workspace, signal, progress: () => signal.throwIfAborted(), note: () => undefined };
  try {
    return { output: await call(name as HandlerName, input as never, context) };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}
