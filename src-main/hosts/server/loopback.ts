import { randomBytes } from "node:crypto";
import { Hono, type Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { answer } from "../../api/index.ts";
import { jobsSettled } from "../../api/jobs.ts";
import { toFailure } from "../../common/errors.ts";
import { userPath } from "../../common/paths.ts";
import { SECURITY_HEADERS } from "../content-policy.ts";
import { pageResponse } from "../page.ts";
import { bearerOf, isSecret } from "./key.ts";
import { aborted, listen } from "./listen.ts";
import { Uploads } from "./uploads.ts";

export interface Loopback {
  url: string;
  /** Resolves once the signal has stopped the server and its jobs. */
  closed: Promise<void>;
}

const MAX_BODY_BYTES = 1 << 20;

/** Any port, so that an SSH tunnel may use another. A rebound DNS name is what this keeps out. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

function createApp(token: string, workspace: string, uploads: Uploads, signal: AbortSignal): Hono {
  const app = new Hono();
  const refuse = (context: Context) => context.text("Open the address that Credence printed, with its token.", 401);
  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) context.header(name, value);
    const host = context.req.header("host") ?? "";
    const origin = context.req.header("origin") ?? `http://${host}`;
    return LOOPBACK_HOST.test(host) && origin === `http://${host}`
      ? next()
      : context.text("Foreign Host or Origin.", 403);
  });
  app.get("/assets/*", (context) => pageResponse(context.req.path));
  app.use(async (context, next) => {
    const given = context.req.method === "POST" ? bearerOf(context) : context.req.query("token");
    return isSecret(given, token) ? next() : refuse(context);
  });
  app.get("/", () => pageResponse("/"));
  app.post("/api/:name", bodyLimit({ maxSize: MAX_BODY_BYTES }), async (context) => {
    const input: unknown = await context.req.json().catch(() => undefined);
    return context.json(
      await answer(context.req.param("name"), input, userPath(context.req.query("workspace") ?? workspace), signal),
    );
  });
  app.post("/upload", async (context) => {
    const received = uploads.receive(context.req.query("name") ?? "", context.req.raw.body);
    return context.json(
      await received.then(
        (output) => ({ output }),
        (error: unknown) => ({ failure: toFailure(error) }),
      ),
    );
  });
  return app;
}

/** Serves the workbench to browsers on this machine, until the signal aborts. */
export async function serveWorkbench(workspace: string, port: number, signal: AbortSignal): Promise<Loopback> {
  const token = randomBytes(32).toString("base64url");
  const uploads = new Uploads();
  const { server, url } = await listen(createApp(token, workspace, uploads, signal), "127.0.0.1", port);
  const closed = aborted(signal).then(() => {
    server.close().closeAllConnections();
    return jobsSettled().then(() => uploads.clear());
  });
  return { url: `${url}/?token=${token}`, closed };
}
