/** What a spreadsheet would run, after any apostrophes that already guard it. A plain number is no formula. */
const FORMULA = /^'*(?![-+][\d.,]+(e[-+]?\d+)?%?$)[=+\-@\t\r]/i;

/** An apostrophe keeps such a cell text. */
export function guardFormula(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

export function unguardFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
