import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const WITH_MODEL = ["test/**/*.model.test.ts", "test/e2e/*.test.ts"];

export default defineConfig({
  test: {
    env: { CREDENCE_HOME: join(import.meta.dirname, ".cache") },
    maxWorkers: Math.min(4, availableParallelism()),
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["test/**/*.test.ts"], exclude: WITH_MODEL, testTimeout: 60_000 },
      },
      {
        extends: true,
        test: {
          name: "model",
          include: WITH_MODEL,
          // llama.cpp's threads spin while they wait for each other, so files that run side by side get one each.
          env: { CREDENCE_THREADS: "1" },
          globalSetup: "test/support/fetch-model.ts",
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
