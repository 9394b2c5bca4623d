/** The rows in the order of a small whole number, and else as they were. */
export function countingSort(rows: Int32Array, rankOf: (row: number) => number): Int32Array {
  const ranks = new Int32Array(rows.length);
  let highest = 0;
  for (let at = 0; at < rows.length; at++) highest = Math.max(highest, (ranks[at] = rankOf(rows[at])));
  const starts = new Int32Array(highest + 2);
  for (let at = 0; at < rows.length; at++) starts[ranks[at] + 1]++;
  for (let rank = 1; rank < starts.length; rank++) starts[rank] += starts[rank - 1];
  const sorted = new Int32Array(rows.length);
  for (let at = 0; at < rows.length; at++) sorted[starts[ranks[at]]++] = rows[at];
  return sorted;
}
