import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { getMimeType } from "hono/utils/mime";
import { packageRoot } from "../common/paths.ts";
import { SECURITY_HEADERS } from "./content-policy.ts";

const PAGE_FOLDER = join(packageRoot, "out", "renderer");

/** Serves the built page. Only names that are in its folder match, so no request can reach another file. */
export async function pageResponse(pathname: string): Promise<Response> {
  const assets = (await readdir(join(PAGE_FOLDER, "assets"))).map((name) => `/assets/${name}`);
  const file = pathname === "/" ? "index.html" : assets.find((asset) => asset === pathname);
  if (!file) return new Response("Not found.", { status: 404, headers: SECURITY_HEADERS });
  const headers = { ...SECURITY_HEADERS, "Content-Type": getMimeType(file) ?? "application/octet-stream" };
  return new Response(await readFile(join(PAGE_FOLDER, file)), { headers });
}
