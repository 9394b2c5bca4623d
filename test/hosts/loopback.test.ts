import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { serve } from "../support/cli.ts";
import { newWorkspace } from "../support/scratch.ts";

const server = await serve(newWorkspace());
const { port, search, searchParams } = new URL(server.url);
const AUTHORISED = { Authorization: `Bearer ${searchParams.get("token")}` };
afterAll(server.stop);

async function send(path, headers = {}, body) {
  const [response] = await once(
    request({ host: "127.0.0.1", agent: false, port, path, headers, method: body ? "POST" : "GET" }).end(body),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("the page and calls are served with the token, under a policy that allows no foreign or inline script", async () => {
  for (const { status, headers } of [await send(`/${search}`), await send("/api/runs.list", AUTHORISED, "{}")]) {
    expect(status).toBe(200);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  }
});

test.each([
  [401, "/", {}],
  [401, "/?token=wrong", {}],
  [401, "/api/runs.list", {}, "{}"],
  [401, "/api/runs.list", { Authorization: "Bearer wrong" }, "{}"],
  [403, `/${search}`, { Host: "rebound.example" }],
  [403, "/api/runs.list", { ...AUTHORISED, Origin: "http://other.example" }, "{}"],
  [403, "/api/runs.list", { ...AUTHORISED, Origin: "null" }, "{}"],
  [404, "/assets/..%2f..%2fmain%2fcredence.js", {}],
  [413, "/api/runs.list", { ...AUTHORISED, "Content-Length": 2e6 }, " "],
])("request %# is refused with %i", async (status, path, headers, body) => {
  expect((await send(path, headers, body)).status).toBe(status);
});

test("bad calls come back as input failures", async () => {
  for (const [name, body] of [
    ["constructor", "{}"],
    ["runs.show", '{"id":"1"}'],
    ["runs.list", "{"],
  ]) {
    expect(JSON.parse((await send(`/api/${name}`, AUTHORISED, body)).body).failure.kind).toBe("input");
  }
});

test("an upload needs the token, and stays in its own folder", async () => {
  expect((await send("/upload?name=a.csv", {}, "text")).status).toBe(401);
  const upload = async (name) =>
    JSON.parse((await send(`/upload?name=${encodeURIComponent(name)}`, AUTHORISED, "text")).body);
  expect((await upload("1/../../a.csv")).failure.kind).toBe("input");
  expect(readFileSync(join((await upload("1/a b.csv")).output.root, "1", "a b.csv"), "utf8")).toBe("text");
});
