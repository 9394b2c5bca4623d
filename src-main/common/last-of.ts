/** Keeps a function's last result on this thread, for views that ask about the same thing again and again. */
export function lastOf<T>(): (key: string, make: () => Promise<T>) => Promise<T> {
  let last: { key: string; value: T } | undefined;
  return async (key, make) => {
    if (last?.key === key) return last.value;
    last = undefined;
    return (last = { key, value: await make() }).value;
  };
}
