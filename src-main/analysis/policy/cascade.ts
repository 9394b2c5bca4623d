import { logSumExp } from "../../numerics/softmax.ts";
import { argMax, sum, type Vector } from "../../numerics/vectors.ts";

/** A consulted row's logits are `own` × the classifier's + `teacher` × the teacher's. */
export interface Weights {
  own: number;
  teacher: number;
}

export interface Consulted {
  own: Vector;
  teacher: Vector;
  gold: number;
}

export const ALONE: Weights = { own: 1, teacher: 0 };

/** Rows under this confidence are worth a teacher's time. */
export const DOUBTFUL = 0.9;

const OWN = [1.25, 1, 0.8, 0.6, 0.4, 0.2, 0];
const TEACHER = [0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5];
/** In log-likelihood. A teacher that knows nothing gains this much about once in 150 fits. */
const CONVINCING_GAIN = 3;

export function combine(weights: Weights, own: Vector, teacher: Vector): number[] {
  return Array.from(own).map((logit, label) => weights.own * logit + weights.teacher * teacher[label]);
}

/** The likeliest weights on labelled rows, or none for a teacher that does not clearly help. */
export function weighTeacher(rows: Consulted[]): Weights {
  const best = (teacherWeights: number[]) => {
    const candidates = OWN.flatMap((own) => teacherWeights.map((teacher) => ({ own, teacher })));
    const likelihoods = candidates.map((weights) =>
      sum(
        rows.map(({ own, teacher, gold }) => {
          const logits = combine(weights, own, teacher);
          return logits[gold] - logSumExp(logits);
        }),
      ),
    );
    return { weights: candidates[argMax(likelihoods)], likelihood: Math.max(...likelihoods) };
  };
  const [without, together] = [best([0]), best(TEACHER)];
  return together.likelihood - without.likelihood >= CONVINCING_GAIN ? together.weights : ALONE;
}
