/** Order records by keys of several parts, as Python orders tuples. */

type Key = (string | number | boolean)[];

export function compare(a: Key, b: Key): number {
  const at = a.findIndex((part, at) => part !== b[at]);
  return at < 0 ? 0 : (a[at] ?? 0) < (b[at] ?? 0) ? -1 : 1;
}

/** Return the record with the greater key, or the first if their keys are equal. */
export function greater<T>(a: T, b: T, key: (record: T) => Key): T {
  return compare(key(a), key(b)) < 0 ? b : a;
}
