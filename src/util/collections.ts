/** The value under `key`, made on first use. */
export function getOrMake<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

export function addTo<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) addTo(groups, keyOf(value), value);
  return groups;
}

/** For a few long lists, which `flat` and `flatMap` copy item by item. */
export function concat<T>(lists: Iterable<readonly T[]>): T[] {
  const all: T[] = [];
  return all.concat(...lists);
}

export function distinct<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

/** Computes on the first call only. */
export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => (result ??= { value: compute() }).value;
}

/** One shared empty list, for the many fields that are nearly always empty. */
export const NONE: never[] = [];

/** By code unit, which sorts timestamps too. `localeCompare` takes 10 ms to load its tables. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
