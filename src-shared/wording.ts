/** A user's value inside a message: short, and with control characters made visible. */
export function quote(value: unknown): string {
  const text = value === undefined ? "nothing" : typeof value === "number" ? String(value) : JSON.stringify(value);
  return text.length > 80 ? `${text.slice(0, 77)}…` : text;
}

export function quoteAll(values: readonly unknown[]): string {
  return values.slice(0, 12).map(quote).join(", ") + (values.length > 12 ? ", …" : "");
}

/** Thousands set off by commas. `toLocaleString` would add its tables to the start of every command. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function figure(value: number | null | undefined, digits = 3): string {
  return value?.toFixed(digits) ?? "–";
}

export function percent(share: number | null | undefined, digits = 0): string {
  return share === null || share === undefined ? "–" : `${(share * 100).toFixed(digits)}%`;
}

export function byteSize(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** At most `length` code units, never ending in half a character. */
export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

/** With as many decimals as it has, as for a target that the user set. */
export function exactPercent(share: number): string {
  return `${Number((100 * share).toFixed(4))}%`;
}

export function signed(value: number, digits = 3): string {
  return (value < 0 ? "−" : "+") + figure(Math.abs(value), digits);
}

export function pValue(p: number): string {
  return p < 0.001 ? "< 0.001" : figure(p);
}

/** Names all that depends on something which is being deleted. Empty where nothing does. */
export function staysFor(what: string, dependents: { kind: string; id: number; name: string }[]): string {
  const named = dependents.map(({ kind, id, name }) => `${kind} ${id} (${name})`).join(", ");
  return (
    named &&
    `${what} in the workspace for ${named}, until ${dependents.length > 1 ? "those are" : "that is"} removed too.`
  );
}
