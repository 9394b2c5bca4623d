import { availableParallelism } from "node:os";

/** How many threads one computation may keep busy: one for each core, or fewer if `CREDENCE_THREADS` says so. */
export function threadLimit(): number {
  const wanted = Math.floor(Number(process.env.CREDENCE_THREADS));
  return Math.min(availableParallelism(), wanted > 0 ? wanted : Infinity);
}
