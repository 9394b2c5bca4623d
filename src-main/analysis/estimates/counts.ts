import { wilsonInterval, type Interval } from "../../numerics/binomial.ts";
import { pairedInterval } from "../../numerics/paired.ts";

export interface ClassCount {
  label: string;
  /** Of all the rows that have a text. */
  share: number;
  /** Null until the check rows are labelled; the share is then the bare count of guesses. */
  shareInterval: Interval | null;
  /** Check rows that were guessed to be this class. */
  checked: number;
  precision: number | null;
  precisionInterval: Interval | null;
}

export interface CountInput {
  classes: string[];
  /** The class of each row that a person labelled, the check rows aside. */
  known: number[];
  /** The guess for each other row, the check rows included. */
  guesses: number[];
  /** `label` is undefined where the reviewer was unsure. */
  checks: { guess: number; label: number | undefined }[];
}

/** The guesses' counts, moved by what the check rows show them to miss and to add: a difference estimator. */
export function countClasses({ classes, known, guesses, checks }: CountInput): ClassCount[] {
  const tally = (labels: (number | undefined)[]) => {
    const counts = classes.map(() => 0);
    for (const label of labels) if (label !== undefined) counts[label]++;
    return counts;
  };
  const answered = checks.filter(({ label }) => label !== undefined);
  const [given, guessed, found] = [known, guesses, answered.map(({ label }) => label)].map(tally);
  const [checked, checkedAndAnswered] = [checks, answered].map((rows) => tally(rows.map(({ guess }) => guess)));
  const right = tally(answered.map(({ guess, label }) => (guess === label ? guess : undefined)));
  const [pool, rows] = [guesses.length, known.length + guesses.length];
  const finite = Math.sqrt(Math.max(0, 1 - checks.length / pool));
  return classes.map((label, index) => {
    const [missed, added] = [found[index] - right[index], checkedAndAnswered[index] - right[index]];
    const shift = checks.length > 0 ? (missed - added) / checks.length : 0;
    const shareAt = (moved: number) =>
      (given[index] +
        Math.min(pool - answered.length + found[index], Math.max(found[index], guessed[index] + pool * moved))) /
      rows;
    // An unsure row may be of any class.
    const unsureHere = checked[index] - checkedAndAnswered[index];
    const ends = [
      pairedInterval(missed, added + unsureHere, checks.length)[0],
      pairedInterval(missed + checks.length - answered.length - unsureHere, added, checks.length)[1],
    ];
    return {
      label,
      share: shareAt(shift),
      shareInterval:
        checks.length > 0 || pool === 0
          ? (ends.map((end) => shareAt(pool && shift + finite * (end - shift))) as Interval)
          : null,
      checked: checked[index],
      precision: checked[index] > 0 ? right[index] / checked[index] : null,
      precisionInterval: checked[index] > 0 ? wilsonInterval(right[index], checked[index]) : null,
    };
  });
}
