import { ref, shallowRef, watch, type Ref, type ShallowRef } from "vue";
import { refreshActivity } from "./activity.ts";
import { call, type Input, type Output } from "./api.ts";

export type Mode = Input<"review.next">["mode"];
export type Turn = Output<"review.next">;

export interface Review {
  turn: ShallowRef<Turn | undefined>;
  /** The predictor is being fitted again, which the reviewer need not wait for. */
  learning: Ref<boolean>;
  error: Ref<string | undefined>;
  /** About a row that someone else had labelled meanwhile. */
  notice: Ref<string | undefined>;
  answer: (label: string, isNewClass?: boolean) => Promise<void>;
  undo: () => Promise<void>;
  checkMore: () => Promise<void>;
  /** Fits again, with the labels as they now are. */
  refit: () => Promise<void>;
  /** Runs once no other step of this labelling is under way. */
  advance: (options: Omit<Input<"labellings.advance">, "id">) => Promise<Output<"labellings.advance">>;
}

export function useReview(id: number, mode: Ref<Mode | undefined>): Review {
  const turn = shallowRef<Turn>();
  const learning = ref(false);
  const error = ref<string>();
  const notice = ref<string>();
  /** The labels given here, so that undoing takes none of another window's. */
  const given: number[] = [];
  let steps: Promise<unknown> = Promise.resolve();
  let isSaving = false;
  /** Answers and changes of mode so far, and how many of them the last step had seen. */
  const changes = { made: 0, seen: -1 };

  const advance: Review["advance"] = (options) => {
    const step = steps.then(() => call("labellings.advance", { id, ...options })).finally(refreshActivity);
    steps = step.catch(() => undefined);
    return step;
  };

  async function learn(now: Mode): Promise<void> {
    learning.value = true;
    changes.seen = changes.made;
    await advance({ train: now === "both" || now === "train" ? now : undefined })
      .catch((failure: Error) => (error.value = failure.message))
      .finally(() => (learning.value = false));
    // The text on show stays, so that a key press never lands on another.
    const shown = turn.value;
    const next = await call("review.next", { id, mode: mode.value ?? now }).catch(() => shown);
    if (next && turn.value === shown) turn.value = { ...next, row: shown?.row ?? next.row };
    considerLearning();
  }

  function considerLearning(): void {
    if (mode.value && turn.value?.needsAdvance && !learning.value && changes.seen < changes.made)
      void learn(mode.value);
  }

  async function ask(request: (now: Mode) => Promise<Turn>): Promise<void> {
    const asked = mode.value;
    if (isSaving || !asked) return;
    isSaving = true;
    try {
      turn.value = await request(asked);
      notice.value = turn.value.notice ?? notice.value;
      considerLearning();
    } catch (failure) {
      error.value = (failure as Error).message;
    } finally {
      isSaving = false;
    }
    // A mode that was chosen meanwhile had to wait.
    if (mode.value !== asked) await ask((now) => call("review.next", { id, mode: now }));
  }

  const change = (request: (now: Mode) => Promise<Turn>) => {
    changes.made++;
    if (mode.value) error.value = undefined;
    return ask(request);
  };

  watch(mode, (now) =>
    now ? change((now) => call("review.next", { id, mode: now })) : advance({}).catch(() => undefined),
  );

  return {
    turn,
    learning,
    error,
    notice,
    advance,
    refit: async () => {
      learning.value = true;
      await advance({}).catch((failure: Error) => (error.value = failure.message));
      learning.value = false;
      await change((now) => call("review.next", { id, mode: now }));
    },
    checkMore: async () => {
      await advance({ goOn: true }).catch((failure: Error) => (error.value = failure.message));
      if (mode.value === "both" || mode.value === "check")
        await change((now) => call("review.next", { id, mode: now }));
      else mode.value = "both";
    },
    undo: () =>
      change((now) => {
        const labelId = given.pop() ?? turn.value?.lastLabel;
        return labelId ? call("review.undo", { id, mode: now, labelId }) : call("review.next", { id, mode: now });
      }),
    answer: async (label, isNewClass) => {
      const row = turn.value?.row;
      if (!row) return;
      await change(async (now) => {
        const next = await call("review.answer", {
          id,
          mode: now,
          position: row.position,
          purpose: row.purpose,
          label,
          isNewClass,
        });
        if (next.savedAs) given.push(next.savedAs);
        return next;
      });
    },
  };
}
