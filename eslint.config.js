import js from "@eslint/js";
import vue from "eslint-plugin-vue";
import globals from "globals";
import typescript from "typescript-eslint";
import noImportCircle from "./scripts/no-import-circle.js";

// Data flows down this list, so a layer imports only from those before it.
const layers = ["common", "numerics", "analysis", "formats", "models", "scoring", "store", "workflows", "api", "hosts"];

const layerRules = layers.map((layer, index) => ({
  files: [`src-main/${layer}/**`],
  rules: {
    "no-restricted-syntax": [
      "error",
      ...layers.slice(index + 1).map((later) => ({
        selector: `ImportExpression[source.value=/^(\\.\\.\\x2f)+${later}\\x2f/]`,
        message: `${layer}/ comes before ${later}/ and cannot import it.`,
      })),
    ],
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          ...layers.slice(index + 1).map((later) => ({
            regex: `^(\\.\\./)+${later}/`,
            message: `${layer}/ comes before ${later}/ and cannot import it.`,
          })),
          ...(layer === "hosts" ? [] : [{ regex: "^electron$", message: "Only hosts/ knows Electron." }]),
          ...(layer === "store" ? [] : [{ regex: "^better-sqlite3$", message: "Only store/ speaks SQL." }]),
          ...(["numerics", "analysis"].includes(layer)
            ? [{ regex: "^node:(?!(crypto|os)$)", message: `${layer}/ does no I/O.` }]
            : []),
        ],
      },
    ],
  },
}));

export default typescript.config(
  { ignores: ["out", "demo-output", "release", ".cache"] },
  js.configs.recommended,
  typescript.configs.strict,
  vue.configs["flat/essential"],
  { languageOptions: { globals: globals.node } },
  {
    files: ["src-main/**/*.ts", "bench/**/*.ts", "scripts/**/*.ts"],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
  },
  ...layerRules,
  {
    files: ["src-*/**/*.{ts,vue}"],
    plugins: { credence: { rules: { "no-import-circle": noImportCircle } } },
    rules: { "credence/no-import-circle": "error" },
  },
  {
    files: ["src-shared/**"],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "src-(main|renderer)/",
              allowTypeImports: true,
              message: "What both sides use imports only types from either.",
            },
          ],
        },
      ],
    },
  },
  {
    files: ["src-renderer/**"],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: {
      "vue/no-v-html": "error",
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            { regex: "src-main/(?!api/)", message: "The page sees only api/." },
            { regex: "src-main/api/", allowTypeImports: true, message: "The page imports only types from api/." },
          ],
        },
      ],
    },
  },
);
