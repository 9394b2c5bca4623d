import { ref, type Ref } from "vue";

export interface Attempts {
  busy: Ref<boolean>;
  /** Of the last attempt, to be shown beside whatever made it. */
  error: Ref<string | undefined>;
  /** True where the work succeeded. */
  attempt: (work: () => Promise<unknown>) => Promise<boolean>;
}

export function useAttempts(): Attempts {
  const [busy, error] = [ref(false), ref<string>()];
  const attempt = async (work: () => Promise<unknown>) => {
    busy.value = true;
    error.value = await work().then(
      () => undefined,
      (failure: Error) => failure.message,
    );
    busy.value = false;
    return error.value === undefined;
  };
  return { busy, error, attempt };
}

/** The second click of a double click would land on whatever the first has just brought up. */
export const isSingle = (click: MouseEvent): boolean => click.detail <= 1;
