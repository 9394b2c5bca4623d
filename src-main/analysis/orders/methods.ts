export const PREDICTORS = [
  "One order",
  "PriDe",
  "MV",
  "Avg",
  "GMM",
  "Pooled",
  "Adaptive",
  "Centred",
  "Supervised",
] as const;

export type AnswerMethod = (typeof PREDICTORS)[number];

/** The first seven are the paper's, in its order. */
export const ABSTENTION_METHODS = ["GMM", "Conf", "Ent", "KL", "Var", "Avg Conf", "Cons Pre", "Pooled"] as const;

export type AbstentionMethod = (typeof ABSTENTION_METHODS)[number];
