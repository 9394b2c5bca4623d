/** Work that can take over 50 ms, and so runs on a worker thread. Each is loaded only when it is needed. */
export const TASKS = {
  checkConvertible: async () => (await import("../models/convert/convert.ts")).checkConvertible,
  convertModel: async () => (await import("../models/convert/convert.ts")).convertModel,
  importDataset: async () => (await import("./datasets.ts")).importDataset,
  exportDataset: async () => (await import("./datasets.ts")).exportDataset,
  deleteDataset: async () => (await import("./datasets.ts")).deleteDataset,
  checkSources: async () => (await import("./build-plan.ts")).checkSources,
  planBuild: async () => (await import("./build-plan.ts")).planBuild,
  calibrateRun: async () => (await import("./run-calibration.ts")).calibrateRun,
  exportDecisions: async () => (await import("./run-calibration.ts")).exportDecisions,
  calibrateFolder: async () => (await import("./calibrate-folder.ts")).calibrateFolder,
  checkQuestions: async () => (await import("./score-plan.ts")).checkQuestions,
  planScoring: async () => (await import("./score-plan.ts")).planScoring,
  exportOrders: async () => (await import("./order-export.ts")).exportOrders,
  readScores: async () => (await import("./order-data.ts")).readScores,
  fitMixtures: async () => (await import("./mixtures.ts")).fitMixtures,
  applyMixtures: async () => (await import("./mixtures.ts")).applyMixtures,
  gmm: async () => (await import("./gmm.ts")).gmm,
  abstain: async () => (await import("./abstain.ts")).abstain,
  orderOverview: async () => (await import("./order-views.ts")).orderOverview,
  mixturePicture: async () => (await import("./order-views.ts")).mixturePicture,
  abstentionPicture: async () => (await import("./order-views.ts")).abstentionPicture,
  orderRows: async () => (await import("./order-rows.ts")).orderRows,
  prepareStudy: async () => (await import("./worth-rows.ts")).prepareStudy,
  planAnswers: async () => (await import("./worth-runs.ts")).planAnswers,
  importAnswers: async () => (await import("./worth-runs.ts")).importAnswers,
  analyseStudy: async () => (await import("./worth-analysis.ts")).analyseStudy,
  exportStudy: async () => (await import("./studies.ts")).exportStudy,
  answerRows: async () => (await import("./answer-rows.ts")).answerRows,
  forgetEmbeddings: async () => (await import("./studies.ts")).forgetEmbeddings,
  readForLabelling: async () => (await import("./labelling/read.ts")).readForLabelling,
  planConsultation: async () => (await import("./labelling/teacher.ts")).planConsultation,
  settleLabelling: async () => (await import("./labelling/settle.ts")).settleLabelling,
  deleteLabelling: async () => (await import("./labelling/review.ts")).deleteLabelling,
  compareStudents: async () => (await import("./student.ts")).compareStudents,
  importRuns: async () => (await import("./import-runs.ts")).importRuns,
  describeRun: async () => (await import("./runs.ts")).describeRun,
  deleteRun: async () => (await import("./runs.ts")).deleteRun,
  inspectWorkspace: async () => (await import("./doctor.ts")).inspectWorkspace,
};

export type TaskName = keyof typeof TASKS;

type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;
