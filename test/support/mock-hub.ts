import { hash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export async function listen(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const filesOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));

/** One repository, listed two files to a page. `intercept` may answer a download itself, by returning true. */
export async function mockHub(files, intercept = () => false) {
  const requests = [];
  const entries = Object.entries(files).map(([path, bytes]) => ({
    type: "file",
    path,
    size: bytes.length,
    lfs: { oid: hash("sha256", bytes) },
  }));
  const url = await listen((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://hub");
    const name = decodeURIComponent(pathname.split("/resolve/main/")[1] ?? "");
    requests.push({ name, ...request.headers });
    if (!pathname.includes("/me/model/")) return response.writeHead(404).end();
    if (!name) {
      const cursor = Number(searchParams.get("cursor"));
      if (cursor + 2 < entries.length)
        response.setHeader("Link", `<${url}${pathname}?cursor=${cursor + 2}>; rel="next"`);
      return response.end(JSON.stringify(entries.slice(cursor, cursor + 2)));
    }
    if (intercept(name, request, response)) return;
    const from = Number(/bytes=(\d+)/.exec(request.headers.range ?? "")?.[1] ?? 0);
    response.writeHead(from > 0 ? 206 : 200).end(files[name].subarray(from));
  });
  return { url, requests };
}
