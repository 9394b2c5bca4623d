import { randomBytes } from "node:crypto";
import type { Command } from "commander";
import { DEFAULTS } from "../../../common/defaults.ts";
import { InputError } from "../../../common/errors.ts";
import { collect, subcommand, teacherOptions, toNumber, withSession } from "../command.ts";

export function addServeCommand(program: Command): void {
  const serve = subcommand(
    program,
    "serve",
    "answer /v1/systemone with a teacher and saved policies",
    "serve --policy tickets --port 8000",
  )
    .option(
      "--policy <name>",
      "a saved policy or its file; with no --model, only these answer (default: all, beside the teacher)",
      collect,
    )
    .option("--encoder <model>", "where the policies' encoder is, if it was a folder")
    .option("--host <address>", "what to listen on", "127.0.0.1")
    .option("--port <n>", "the port to listen on (default: any free one)", toNumber)
    .option("--queue <n>", "the most requests in hand; more get 429", toNumber, DEFAULTS.queue);

  withSession(
    teacherOptions(serve, undefined, DEFAULTS.servedContext),
    async ({ context, input: { host, port = 0, queue, ...input }, print }) => {
      const [{ withService }, { serveDecisions }] = await Promise.all([
        import("../../../api/serving.ts"),
        import("../../server/decisions.ts"),
      ]);
      if (Number(queue) < 1 || !host) throw new InputError("--queue must be 1 or more, and --host must not be empty.");
      const given = process.env[DEFAULTS.keyEnv]?.trim();
      const key = given || randomBytes(24).toString("base64url");
      // Ctrl+C stops the loading at once, but not the requests in hand.
      const loading = new AbortController();
      const stopLoading = () => loading.abort();
      context.signal.addEventListener("abort", stopLoading);
      await serveDecisions({
        host: host as string,
        port: Number(port),
        key,
        queue: Number(queue),
        signal: context.signal,
        open: (work) => withService(input, { ...context, signal: loading.signal }, work),
        onReady: (url) => {
          context.signal.removeEventListener("abort", stopLoading);
          const whose = given
            ? `The key is the one in ${DEFAULTS.keyEnv}.`
            : `The key is ${key}. Set ${DEFAULTS.keyEnv} to choose your own.`;
          print({ url, key: given ? undefined : key }, () => `Serving at ${url}\n${whose}\nPress Ctrl+C to stop.`);
        },
      });
    },
  );
}
