import { z } from "zod";
import { InputError } from "../common/errors.ts";

export interface HubFile {
  path: string;
  size: number;
  /** Known for large files only. */
  sha256?: string;
  url: string;
}

const listing = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number().optional(),
    lfs: z.object({ oid: z.string().regex(/^[0-9a-f]{64}$/) }).nullish(),
  }),
);

function endpoint(): string {
  return (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
}

/** `fetch` drops the token when a redirect leaves the hub, so it never reaches a storage host. */
export async function hubFetch(
  url: string,
  signal: AbortSignal,
  headers: Record<string, string> = {},
): Promise<Response> {
  const token = process.env.HF_TOKEN?.trim();
  if (token && /[^\x21-\x7e]/.test(token))
    throw new InputError("HF_TOKEN holds a space or a character that no token has. Copy it again.");
  const response = await fetch(url, {
    signal,
    headers: { ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
  }).catch(() => {
    signal.throwIfAborted();
    throw new Error(
      `Cannot reach ${new URL(url).origin}. Check the network or HF_ENDPOINT, or give --model a local file.`,
    );
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const answer = `The hub answered ${response.status} for ${new URL(url).pathname}.`;
  if (![401, 403, 404].includes(response.status)) throw new Error(`${answer} Try again later.`);
  throw new InputError(
    `${answer} Check the model's name. A private or gated model needs HF_TOKEN, and its licence accepted on its page.`,
  );
}

export async function listHubFiles(repository: string, signal: AbortSignal): Promise<HubFile[]> {
  const files: HubFile[] = [];
  const tree = `${endpoint()}/api/models/${repository}/tree/main`;
  let query: string | undefined = "?recursive=true";
  while (query !== undefined) {
    const response = await hubFetch(tree + query, signal);
    for (const { type, path, size, lfs } of listing.parse(await response.json())) {
      const url = `${endpoint()}/${repository}/resolve/main/${path.split("/").map(encodeURIComponent).join("/")}`;
      if (type === "file") files.push({ path, size: size ?? 0, sha256: lfs?.oid, url });
    }
    // Only the next page's query is taken: a mirror may pass on links that point at another host.
    query = /<[^>?]*(\?[^>]*)>;\s*rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
  }
  return files;
}
