import { labelKey } from "../labels.ts";

/** Shorter names, such as "A" and "B", are all one slip apart. */
const MIN_LENGTH = 3;

const lettersOf = (name: string) => [...labelKey(name).replace(/[^\p{L}\p{M}\p{N}]/gu, "")];
const digitsOf = (name: string) => name.replace(/\D/g, "");

/** At most one letter added, left out, replaced, or swapped with the next. */
function isOneSlip(first: string[], second: string[]): boolean {
  let [start, firstEnd, secondEnd] = [0, first.length, second.length];
  while (start < firstEnd && first[start] === second[start]) start++;
  while (firstEnd > start && secondEnd > start && first[firstEnd - 1] === second[secondEnd - 1]) {
    firstEnd--;
    secondEnd--;
  }
  const [one, other] = [first.slice(start, firstEnd), second.slice(start, secondEnd)];
  return Math.max(one.length, other.length) <= 1 || (one.length === 2 && one.join() === other.toReversed().join());
}

/** The name that a label was probably meant to be. Names that differ in a number are never slips for each other. */
export function meantAs(written: string, names: string[]): string | undefined {
  const own = lettersOf(written);
  return names.find((name) => {
    const other = lettersOf(name);
    return (
      Math.max(own.length, other.length) >= MIN_LENGTH && digitsOf(name) === digitsOf(written) && isOneSlip(own, other)
    );
  });
}
