import type { Model } from "../../analysis/labelling.ts";
import type { Policy } from "../../analysis/policy/policy.ts";
import type { Profile } from "../../analysis/policy/profile.ts";
import { definitionOf } from "../../store/questions.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { newPolicy } from "./policies.ts";
import type { Standing } from "./standing.ts";

/** The classifier that was certified or, where there is none for today's classes, the last one fitted. */
export function policyOf(name: string, standing: Standing, encoder: ChosenEncoder): Policy {
  const { labelling, question, options, audit, promise, predictor, terms } = standing;
  const [latest, certified] = [predictor.predictions.model as Model, promise?.predictions.model];
  const isUsable =
    certified?.classes.every((id) => options.current(id) === id) &&
    (certified.profile !== undefined || certified.classes.join() === latest.classes.join());
  const model = certified && isUsable ? certified : latest;
  return newPolicy({
    name,
    source: labelling.name,
    question: { uid: question.uid, name: question.name, definition: definitionOf(question) },
    encoder,
    classes: model.classes.map((id) => options.get(id).name),
    predictor: model.predictor,
    profile: (model.profile ?? latest.profile) as Profile,
    certificate:
      promise && isUsable
        ? {
            file: labelling.name,
            at: promise.test.at,
            target: terms.target,
            delta: terms.delta,
            threshold: promise.threshold,
            accepted: promise.rows.length,
            checkRows: promise.test.checks.length,
            labelsDeclaredRandom: audit.sample.isDeclared,
            usedTeacher: model.usedTeacher,
          }
        : null,
  });
}
