import { userInfo } from "node:os";

/** Who is giving labels, where nobody says. An account in a container may have no name. */
export function usualAuthor(): string | null {
  try {
    return process.env.CREDENCE_AUTHOR || userInfo().username;
  } catch {
    return null;
  }
}
