import { once } from "node:events";
import { gunzipSync, zstdDecompressSync } from "node:zlib";
import { Hono, type Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { toFailure } from "../../common/errors.ts";
import { InvalidRequest, readDecisionRequest } from "../../formats/decisions/protocol.ts";
import type { Service } from "../../workflows/serving/service.ts";
import { bearerOf, isSecret } from "./key.ts";
import { aborted, listen } from "./listen.ts";

export interface DecisionServer {
  host: string;
  port: number;
  key: string;
  /** The most requests in hand. */
  queue: number;
  /** Loads the service, for the length of `work`. */
  open: (work: (service: Service) => Promise<void>) => Promise<void>;
  onReady: (url: string) => void;
  signal: AbortSignal;
}

const MAX_BODY_BYTES = 1 << 20;
/** The official clients wait no longer. */
const GRACE_MILLISECONDS = 10_000;

/** The official clients pack any body of a kilobyte or more. */
const UNPACKERS = new Map<
  string,
  (bytes: ArrayBuffer, options: { maxOutputLength: number }) => AllowSharedBufferSource
>([
  ["identity", (bytes) => bytes],
  ["zstd", zstdDecompressSync],
  ["gzip", gunzipSync],
]);

function fail(context: Context, status: ContentfulStatusCode, error_type: string, message: string): Response {
  return context.json(
    { detail: { error_type, message } },
    status,
    [429, 503].includes(status) ? { "Retry-After": "1" } : {},
  );
}

const tooLarge = (context: Context) =>
  fail(context, 413, "request_too_large", `A request may have ${MAX_BODY_BYTES} bytes.`);
const limitStream = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError: (context) => (context.header("Connection", "close"), tooLarge(context)),
});

function createApp({ key, queue, signal }: DecisionServer, current: () => Service | undefined): Hono {
  let inHand = 0;
  const app = new Hono();
  app.use(async (context, next) => {
    if (!isSecret(bearerOf(context), key))
      return fail(context, 401, "authentication_error", "Send the server's key as Authorization: Bearer KEY.");
    if (!current() || signal.aborted)
      return fail(context, 503, "overloaded_error", "The server is starting or stopping.");
    await next();
    if (signal.aborted) context.header("Connection", "close");
  });
  app.get("/v1/models", (context) => context.json({ models: current()?.models }));
  app.post(
    "/v1/systemone",
    async (context, next) => {
      if (inHand >= queue)
        return fail(context, 429, "rate_limit_error", `${queue} requests are waiting already. Try again shortly.`);
      inHand++;
      await next().finally(() => inHand--);
    },
    // A body of a stated length is left untouched, so that it is drained and its connection can be used again.
    (context, next) => {
      const length = context.req.header("content-length");
      if (length === undefined) return limitStream(context, next);
      return Number(length) > MAX_BODY_BYTES ? Promise.resolve(tooLarge(context)) : next();
    },
    async (context) => {
      const encoding = context.req.header("content-encoding")?.toLowerCase() ?? "identity";
      const unpack = UNPACKERS.get(encoding);
      if (!unpack) return fail(context, 415, "invalid_request_error", "Send the body as it is, or as zstd or gzip.");
      try {
        const request = readDecisionRequest(
          new TextDecoder().decode(unpack(await context.req.arrayBuffer(), { maxOutputLength: MAX_BODY_BYTES })),
        );
        return context.json(await (current() as Service).decide(request, context.req.raw.signal));
      } catch (error) {
        const { code = "" } = error as NodeJS.ErrnoException;
        if (code === "ERR_BUFFER_TOO_LARGE") return tooLarge(context);
        if (/^Z(STD)?_/.test(code)) return fail(context, 400, "invalid_request_error", `The body is not ${encoding}.`);
        return error instanceof InvalidRequest
          ? context.json({ detail: error.detail }, 422)
          : fail(context, 500, "api_error", toFailure(error).message);
      }
    },
  );
  app.notFound((context) => fail(context, 404, "not_found_error", "There are POST /v1/systemone and GET /v1/models."));
  // Instead of the default, which would log.
  app.onError((_, context) => fail(context, 400, "invalid_request_error", "The request broke off."));
  return app;
}

/** Listens before it loads, so that a taken port is known at once. When the signal aborts, requests in hand are finished. */
export async function serveDecisions(settings: DecisionServer): Promise<void> {
  let service: Service | undefined;
  const { server, url } = await listen(
    createApp(settings, () => service),
    settings.host,
    settings.port,
  );
  try {
    await settings.open(async (loaded) => {
      service = loaded;
      settings.onReady(url);
      await aborted(settings.signal);
      const late = setTimeout(() => server.closeAllConnections(), GRACE_MILLISECONDS);
      await once(server.close(), "close");
      clearTimeout(late);
    });
  } finally {
    server.close().closeAllConnections();
  }
}
