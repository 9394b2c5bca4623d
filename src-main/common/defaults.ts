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
};
