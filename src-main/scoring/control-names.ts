/** Puts `gap` after the first character of each of these names, so that a tokenizer reads them as plain text. */
export function markerBreaker(names: string[], gap: string): (text: string) => string {
  const patterns = names.map((name) => RegExp.escape(name));
  const start = new RegExp(patterns.length > 0 ? `(?=${patterns.join("|")}).` : "(?!)", "gsu");
  return (text) => text.replace(start, `$&${gap}`);
}
