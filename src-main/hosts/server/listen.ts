import { once } from "node:events";
import type { Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import type { Hono } from "hono";
import { InputError } from "../../common/errors.ts";

export async function listen(
  { fetch }: Pick<Hono, "fetch">,
  hostname: string,
  port: number,
): Promise<{ server: Server; url: string }> {
  if (!Number.isInteger(port) || port < 0 || port > 65535)
    throw new InputError(`--port takes a whole number up to 65535, not ${port}.`);
  const server = serve({ fetch, port, hostname, overrideGlobalObjects: false }) as Server;
  await once(server, "listening").catch((error: Error) => {
    throw new InputError(`Port ${port} of ${hostname} cannot be used (${error.message}). Choose another with --port.`);
  });
  return {
    server,
    url: `http://${isIPv6(hostname) ? `[${hostname}]` : hostname}:${(server.address() as AddressInfo).port}`,
  };
}

export async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, "abort");
}
