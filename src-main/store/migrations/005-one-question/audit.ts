import type { OptionList } from "./records.ts";

// Format 4 counted in numbers of texts, where format 5 counts in rows.

export interface OldDraw {
  key: string;
  seed: number;
  declared: boolean;
  objection?: string;
  order: number[];
  next: number;
  checks: number[];
  size: number;
}

export interface OldLook {
  key: string;
  drawKey: string;
  at: string;
  target: number;
  deltaSpent: number;
  threshold: number | null;
  checks: [text: number, label: string | null][];
  trainingLabels: number;
  frozen?: {
    classes: string[];
    predictor: object;
    picks: number[];
    confidence: number[];
    /** How many of each text's rows. */
    accepted: number[];
    usedTeacher: boolean;
  };
}

export interface Texts {
  /** Each row's text. */
  textOf: (number | null)[];
  /** Each text's rows: check rows first, then those with no label. */
  rowsOf: number[][];
}

/** A text's first turn goes to its first row. */
function asRows(texts: number[], { rowsOf }: Texts): number[] {
  const turns = new Map<number, number>();
  return texts.map((text) => {
    const turn = turns.get(text) ?? 0;
    turns.set(text, turn + 1);
    return rowsOf[text][turn];
  });
}

export function sampleOf({ declared, order, checks, ...rest }: OldDraw, texts: Texts): object {
  return { ...rest, isDeclared: declared, order: asRows(order, texts), checks: asRows(checks, texts), seen: [] };
}

/** The promise was that no more than 1 − target of the accepted rows are wrong, which is one bound. */
function certificateOf({ frozen, threshold, target }: OldLook, checks: Set<number>, texts: Texts, list: OptionList) {
  if (!frozen) return undefined;
  const { classes, picks, confidence, accepted, predictor, usedTeacher } = frozen;
  const counted = new Set(
    accepted.flatMap((count, text) => texts.rowsOf[text].filter((row) => !checks.has(row)).slice(0, count)),
  );
  const ids = classes.map((name) => list.idOf(name));
  return {
    bounds: [{ threshold, mostWrong: Math.floor((1 - target) * counted.size + 1e-9) }],
    uncounted: [...texts.textOf.keys()].filter((row) => !counted.has(row)),
    predictions: {
      picks: texts.textOf.map((text) => ids[picks[text ?? -1]] ?? 0),
      confidence: texts.textOf.map((text) => confidence[text ?? -1] ?? 0),
      model: { classes: ids, predictor, usedTeacher },
    },
  };
}

/** `signal` is the present settings' own, for a test that was made under them. */
export function testOf(look: OldLook, delta: number, signal: string, texts: Texts, list: OptionList): object {
  const { drawKey, at, target, deltaSpent, trainingLabels, checks } = look;
  const rows = asRows(
    checks.map(([text]) => text),
    texts,
  );
  return {
    sampleKey: drawKey,
    terms: { target, delta, signal, meaning: 0, options: list.options.length, lastSplit: 0, merges: [] },
    at,
    deltaSpent,
    starts: [],
    withdrawn: [],
    checks: rows.map((row, check) => [row, list.idOf(checks[check][1])]),
    trainingLabels,
    classes: 0,
    poolKey: "",
    certificate: certificateOf(look, new Set(rows), texts, list),
  };
}
