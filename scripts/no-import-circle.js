import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import ts from "typescript";

const known = new Map();

/** Type imports and `import()` count too, which the usual plugins leave out. */
function importsIn(file, text) {
  return ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => /^\..*\.(ts|vue)$/.test(fileName))
    .map(({ fileName, pos }) => ({ path: resolve(dirname(file), fileName), at: pos }));
}

function importsOf(file) {
  if (!existsSync(file)) return [];
  const { mtimeMs } = statSync(file);
  if (known.get(file)?.mtimeMs !== mtimeMs)
    known.set(file, { mtimeMs, imports: importsIn(file, readFileSync(file, "utf8")) });
  return known.get(file).imports;
}

/** The shortest chain of imports from one file to another, if there is one. */
function chainBetween(start, end) {
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    if (file === end) return chain;
    for (const { path } of importsOf(file)) if (!chains.has(path)) chains.set(path, [...chain, path]);
  }
  return undefined;
}

export default {
  meta: { type: "problem", messages: { circle: "This import leads back here: {{chain}}." } },
  create: (context) => ({
    Program() {
      const { filename, sourceCode } = context;
      for (const { path, at } of importsIn(filename, sourceCode.text)) {
        const chain = chainBetween(path, filename)?.map((file) => relative(dirname(filename), file));
        if (chain)
          context.report({
            loc: sourceCode.getLocFromIndex(at),
            messageId: "circle",
            data: { chain: chain.join(" → ") },
          });
      }
    },
  }),
};
