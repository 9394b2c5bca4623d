import { binomialUpperTail } from "../../numerics/binomial.ts";

export interface Collapse {
  answer: string;
  /** Rows where the answer was offered and wrong, and how many of them the teacher gave it in. */
  offered: number;
  picked: number;
}

const MIN_SHARE = 0.75;
const SIGNIFICANCE = 0.01;

/** Finds an answer that is given nearly whenever it is on offer. Only wrong offers count, so a common gold label is no collapse. */
export class CollapseWatch {
  readonly #offers = new Map<string, Collapse & { byChance: number }>();

  add(answers: readonly string[], pick: number, gold: number): void {
    answers.forEach((answer, index) => {
      if (index === gold) return;
      let offer = this.#offers.get(answer);
      if (!offer) this.#offers.set(answer, (offer = { answer, offered: 0, picked: 0, byChance: 0 }));
      offer.offered++;
      offer.picked += Number(index === pick);
      offer.byChance += 1 / answers.length;
    });
  }

  worst(minShare = MIN_SHARE): Collapse | undefined {
    return [...this.#offers.values()]
      .filter(
        ({ offered, picked, byChance }) =>
          picked >= minShare * offered && binomialUpperTail(picked, offered, byChance / offered) < SIGNIFICANCE,
      )
      .sort((first, second) => second.picked - first.picked)[0];
  }
}
