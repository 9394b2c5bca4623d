/** Parts of a task's work that a further thread can take. None of them gives work on. */
export const HELPER_TASKS = {
  storeRows: async () => (await import("../dataset/store-rows.ts")).storeRows,
  fitValidation: async () => (await import("../decisions/fit-validation.ts")).fitValidation,
  readScores: async () => (await import("../orders/read-scores.ts")).readScores,
  fitMixtures: async () => (await import("../orders/mixture-parts.ts")).fitMixtures,
  applyMixtures: async () => (await import("../orders/mixture-parts.ts")).applyMixtures,
};
