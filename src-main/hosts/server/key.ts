import { hash, timingSafeEqual } from "node:crypto";
import type { Context } from "hono";

export const bearerOf = (context: Context): string | undefined =>
  /^Bearer +(.*)$/i.exec(context.req.header("authorization") ?? "")?.[1];

/** Takes as long whatever is given. */
export function isSecret(given: string | undefined, secret: string): boolean {
  return timingSafeEqual(hash("sha256", given ?? "", "buffer"), hash("sha256", secret, "buffer"));
}
