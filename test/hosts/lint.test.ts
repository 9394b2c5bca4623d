import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Linter } from "eslint";
import typescript from "typescript-eslint";
import { expect, test } from "vitest";
import rule from "../../scripts/no-import-circle.js";
import { scratch } from "../support/scratch.ts";

test("the linter names an import circle, though types or a late import close it", () => {
  const folder = scratch({
    "a.ts": 'import { b } from "./b.ts";\nimport { leaf } from "./leaf.ts";',
    "b.ts": 'import type { C } from "./c.ts";',
    "c.ts": 'await import("./a.ts");',
    "leaf.ts": "export const leaf = 1;",
    "outside.ts": 'import "./a.ts";',
  });
  const config = {
    files: ["**/*.ts"],
    languageOptions: { parser: typescript.parser },
    plugins: { own: { rules: { rule } } },
    rules: { "own/rule": "error" },
  };
  const faultsIn = (name) =>
    new Linter({ cwd: folder })
      .verify(readFileSync(join(folder, name), "utf8"), config, join(folder, name))
      .map(({ line, message }) => [line, message]);
  expect(faultsIn("a.ts")).toEqual([[1, "This import leads back here: b.ts → c.ts → a.ts."]]);
  expect(faultsIn("outside.ts")).toEqual([]);
});
