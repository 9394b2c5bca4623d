import vue from "@vitejs/plugin-vue";
import { defineConfig } from "electron-vite";

export default defineConfig({
  main: {
    build: {
      // Libraries of many small files start far sooner from a bundle.
      externalizeDeps: {
        include: ["onnxruntime-node"],
        exclude: ["zod", "commander", "pure-rand"],
      },
      rolldownOptions: {
        input: {
          credence: "src-main/hosts/cli/launcher.ts",
          electron: "src-main/hosts/electron/main.ts",
          library: "src-main/hosts/library/index.ts",
          worker: "src-main/workflows/threads/worker.ts",
        },
        preserveEntrySignatures: "strict",
        // One flat folder, so that every chunk finds the worker and the package root the same way.
        // Constants stay `const`, which lets V8 fold them into the numeric loops.
        output: { format: "es", chunkFileNames: "[name]-[hash].js", topLevelVar: false },
      },
    },
  },
  preload: {
    build: {
      rolldownOptions: {
        input: { preload: "src-main/hosts/electron/preload.ts" },
        // A sandboxed preload script cannot be an ES module.
        output: { format: "cjs", entryFileNames: "[name].cjs" },
      },
    },
  },
  renderer: {
    root: "src-renderer",
    plugins: [vue()],
    build: { minify: true, chunkSizeWarningLimit: 2000, rolldownOptions: { input: "src-renderer/index.html" } },
  },
});
