const SMALL = [0];
for (let count = 1; count < 64; count++) SMALL.push(SMALL[count - 1] + Math.log(count));

/** Stirling's series, which is good to 1e-12 past the table. */
function logFactorial(count: number): number {
  if (count < SMALL.length) return SMALL[count];
  return (
    (count + 0.5) * Math.log(count) - count + 0.5 * Math.log(2 * Math.PI) + 1 / (12 * count) - 1 / (360 * count ** 3)
  );
}

const logChoose = (total: number, some: number) =>
  logFactorial(total) - logFactorial(some) - logFactorial(total - some);

/** The chance of at most `seen` marked items in `draws` without replacement, where `marked` of the `population` are. */
export function hypergeometricCdf(seen: number, population: number, marked: number, draws: number): number {
  const unmarked = population - marked;
  if (seen < Math.max(0, draws - unmarked)) return 0;
  if (seen >= Math.min(marked, draws)) return 1;
  // The sum starts at its largest term, so it is taken over the smaller tail.
  if (seen > (draws * marked) / population) return 1 - hypergeometricCdf(draws - seen - 1, population, unmarked, draws);
  let total = 0;
  let term = Math.exp(logChoose(marked, seen) + logChoose(unmarked, draws - seen) - logChoose(population, draws));
  for (let count = seen; term > total * 1e-14; count--) {
    total += term;
    term *= (count * (unmarked - draws + count)) / ((marked - count + 1) * (draws - count + 1));
  }
  return total;
}
