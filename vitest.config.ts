import { join } from "node:path";
import { defineConfig } from "vitest/config";

const WITH_MODEL = ["test/**/*.model.test.ts", "test/e2e/*.test.ts"];

export default defineConfig({
  test: {
    env: { CREDENCE_HOME: join(import.meta.dirname, ".cache") },
    projects: [
      {
        extends: true,
        test: {
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: WITH_MODEL,
          testTimeout: 60_000,
          maxWorkers: 2,
          sequence: { groupOrder: 0 },
        },
      },
      {
        test: {
          name: "model",
          include: WITH_MODEL,
          // llama.cpp's threads spin while they wait for each other, so nothing may run beside a model.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          globalSetup: "test/support/fetch-model.ts",
          testTimeout: 240_000,
          hookTimeout: 240_000,
        },
      },
    ],
  },
});
