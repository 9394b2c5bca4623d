const REPEATED = ["model", "scores", "report", "keyEnv", "answers"];

/** For a POSIX shell, but a Windows path takes double quotes, which that system's shells all know. */
function quoted(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return /^[A-Za-z]:\\[^"$`%!]*[^"$`%!\\]$/.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that these parameters stand for. Those that are as in `defaults` are left out. */
export function commandLine(words: unknown[], params: Record<string, unknown> = {}, defaults: object = {}): string {
  const flags = Object.entries(params).flatMap(([name, value]): unknown[] => {
    const isUsual = JSON.stringify(value) === JSON.stringify((defaults as Record<string, unknown>)[name]);
    if (isUsual || value === undefined || value === null || value === false) return [];
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    if (!Array.isArray(value)) return value === true ? [flag] : [flag, value];
    return REPEATED.includes(name) ? value.flatMap((each: unknown) => [flag, each]) : [flag, value.join()];
  });
  return ["credence", ...words, ...flags].map((word) => quoted(String(word))).join(" ");
}
