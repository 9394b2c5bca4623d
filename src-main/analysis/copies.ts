/** Texts that differ only in case or spacing are copies. */
export function copyKey(text: string): string {
  return text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** The same without links, which a repost gets anew. */
export function repostKey(text: string): string {
  return copyKey(text.replace(/https?:\/\/\S+/g, "")) || copyKey(text);
}
