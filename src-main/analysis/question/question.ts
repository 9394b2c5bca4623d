import { labelKey, saysOutOfScope } from "../labels.ts";

/** A row's label is an option's id, or one of these two. */
export const NO_LABEL = 0;
export const UNSURE = -1;

/** Written in place of a label by a reviewer who cannot tell. */
export const UNSURE_MARK = "?";
export const NONE_OF_THESE = "none of these";

export interface Option {
  /** Its place among the question's options, from 1. None is ever deleted, so a label's id always means the same. */
  id: number;
  name: string;
  description: string;
  /** A person listed it. Any other came with a label, and is a class only where rows have it. */
  isListed: boolean;
  /** Files written before a rename still use these. */
  formerNames?: string[];
  mergedInto?: number;
  isRemoved?: boolean;
}

/** One version of a question. */
export interface Definition {
  /** Null until a person words it. */
  instruction: string | null;
  options: Option[];
  /** A label that is no option is refused. Else it becomes one. */
  isClosed: boolean;
  /** The option for a text that no other fits, where a person has named one. */
  none?: number;
  /** Rises with each edit that could change the label that a reviewer gives. A rename or a merge cannot. */
  meaning: number;
}

export interface Question extends Definition {
  id: number;
  /** The same in every workspace that the question is taken to. */
  uid: string;
  name: string;
  /** False while it has only the name that Credence made from its dataset's. */
  isNamed: boolean;
  version: number;
}

export const UNWORDED: Definition = { instruction: null, options: [], isClosed: false, meaning: 0 };

export const isUnsureMark = (written: string): boolean => /^\?+$/.test(written);

export function liveOptions({ options }: Definition): Option[] {
  return options.filter(({ mergedInto, isRemoved }) => mergedInto === undefined && !isRemoved);
}

/** Turns the names that people write into labels, and back. */
export class Options {
  readonly live: Option[];
  readonly none: number | undefined;
  readonly #all: Option[];
  readonly #ids = new Map<string, number>();

  constructor(definition: Definition) {
    this.#all = definition.options;
    this.live = liveOptions(definition);
    for (const { id, name, formerNames = [], isRemoved } of this.#all)
      if (!isRemoved) for (const each of [...formerNames, name]) this.#ids.set(labelKey(each), this.current(id));
    // A present name wins over another option's former one.
    for (const { id, name } of this.live) this.#ids.set(labelKey(name), id);
    this.none = definition.none
      ? this.current(definition.none)
      : this.live.find(({ name }) => saysOutOfScope(name))?.id;
  }

  /** What a stored label stands for, after any merges. */
  current(label: number): number {
    return (label > NO_LABEL && this.#all[label - 1]?.mergedInto) || label;
  }

  find(written: string): number | undefined {
    if (isUnsureMark(written)) return UNSURE;
    const key = labelKey(written);
    return this.#ids.get(key) ?? (key === NONE_OF_THESE ? this.none : undefined);
  }

  get(label: number): Option {
    return this.#all[this.current(label) - 1];
  }

  nameOf(label: number): string | null {
    return label === NO_LABEL ? null : label === UNSURE ? UNSURE_MARK : this.get(label).name;
  }
}
