import { isRecord } from "./value";

type Evaluate = (...args: unknown[]) => unknown;

const ifList =
  (evaluate: (list: unknown[], ...rest: unknown[]) => unknown): Evaluate =>
  (list, ...rest) =>
    Array.isArray(list) ? evaluate(list, ...rest) : undefined;

/** The functions that CDKTF itself emits, and their near kin. Each returns undefined for arguments it cannot take. */
export const FUNCTIONS: ReadonlyMap<string, Evaluate> = new Map<string, Evaluate>([
  ["tolist", ifList((list) => list)],
  ["toset", ifList((list) => [...new Set(list)].sort())],
  ["element", ifList((list, index) => list[Number(index) % list.length])],
  ["length", ifList((list) => list.length)],
  ["tostring", (value) => (typeof value === "object" ? undefined : String(value))],
  ["merge", (...maps) => (maps.every(isRecord) ? Object.fromEntries(maps.flatMap(Object.entries)) : undefined)],
  [
    "lookup",
    (map, key, fallback) => {
      if (!isRecord(map)) return undefined;
      return Object.hasOwn(map, String(key)) ? map[String(key)] : fallback;
    },
  ],
]);
