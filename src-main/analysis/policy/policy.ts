import type { Predictor } from "../classifier/predictor.ts";
import type { Definition } from "../question/question.ts";
import type { Profile } from "./profile.ts";

/** Where and when a policy's threshold was certified. */
export interface PolicyCertificate {
  file: string;
  at: string;
  target: number;
  delta: number;
  threshold: number;
  accepted: number;
  checkRows: number;
  labelsDeclaredRandom: boolean;
  /** The certified rows went through a teacher as well, which the policy does not hold. */
  usedTeacher: boolean;
}

/** The question that a policy answers, as it stood when the policy was saved. */
export interface PolicyQuestion {
  uid: string;
  name: string;
  definition: Definition;
}

/** A predictor that can be put to other files. Its certificate speaks only of the file that it names. */
export interface Policy {
  format: "credence-policy-1";
  name: string;
  savedAt: string;
  source: string;
  /** Absent in a student's, which learnt from many small questions. */
  question?: PolicyQuestion;
  encoder: { name: string; key: string };
  classes: string[];
  predictor: Predictor;
  profile: Profile;
  certificate: PolicyCertificate | null;
}
