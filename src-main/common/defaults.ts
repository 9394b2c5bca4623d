/** What is used where the user says nothing. The command line's help and the window both show these. */
export const DEFAULTS = {
  seed: 0,
  rows: [1000, 300, 300] as [number, number, number],
  /** For the shipped sample: about four minutes of the 1.7B model on two cores. */
  sampleRows: [5, 55, 50] as [number, number, number],
  instruction: "Which label fits the text best?",
  questionInstruction: "Which option answers the question best?",
  prefill: "auto",
  maxContext: 4096,
  cpuKvBudgetGb: 1,
  minLetterMass: 0.5,
  censorRatio: 0.01,
  mixtureSteps: 50,
  supervisedLabels: 200,
  keyEnv: "CREDENCE_API_KEY",
  concurrency: 8,
  timeout: 120,
  textFirstFrom: 300,
  servedContext: 8192,
  queue: 256,
  encoder: "Xenova/all-MiniLM-L6-v2",
  labelsPerClass: [1, 2, 5, 10, 20],
  draws: 5,
  outOfScopeRows: 100,
  examplesPerClass: 1,
  shortlist: 20,
  target: 0.95,
  delta: 0.1,
  teacherSeconds: 180,
  rowsToLabel: 100,
};

/** Of a question to a model, as the decision protocol has it. */
export const MAX_OPTIONS = 255;
/** Of a classifier. */
export const MAX_CLASSES = 1000;
