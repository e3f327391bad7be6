import { NO_LABELS, type StringMap } from "../model/labels";
import type { Kind } from "../model/objects";
import { isUnknown, type Knowable, type Name, UNKNOWN, untracedName } from "../model/unknown";
import { NONE } from "../util/collections";
import { asArray, asObject, asText, isObject } from "../util/json";
import { Malformed, type Origin, UnknownValue } from "./raw";

/** One field of the API: how it is read, what a snapshot keeps of it, and how the typed resources spell it. */
export interface Schema<T = unknown> {
  /** Throws `Malformed`. */
  readonly read: (value: unknown, origin: Origin, field: string) => T;
  /** What it reads as when it is left out, and when it, or something around it, is unknown. */
  readonly absent: T;
  readonly unknown: T;
  /** What a name reads as when it is unknown itself. */
  readonly trace?: (value: UnknownValue, origin: Origin) => T;
  /** A snapshot gets committed and passed around, so it holds only what this returns. */
  readonly keep: (value: unknown) => unknown;
  /** In a typed resource. `inline`: a block whose fields the API has one level up. */
  readonly form: "value" | "block" | "blocks" | "inline" | "none";
  readonly fields?: Fields;
  /** The provider fills it in, so plan JSON shows it as unknown when it is merely left out. */
  readonly computed?: boolean;
  /** Where the provider's name follows no rule. */
  readonly typedName?: string;
}

export type Fields = Readonly<Record<string, Schema>>;
export type Parsed<S> = S extends Schema<infer T> ? T : never;
export type ParsedFields<F extends Fields> = { readonly [K in keyof F]: Parsed<F[K]> };

export function parse<T>(schema: Schema<T>, value: unknown, origin: Origin, field: string): T {
  if (value === undefined || value === null) return schema.absent;
  if (typeof value === "object" && value instanceof UnknownValue)
    return schema.trace ? schema.trace(value, origin) : schema.unknown;
  return schema.read(value, origin, field);
}

const all = (value: unknown): unknown => value;
const nothing = (): undefined => undefined;

export function scalar<T>(read: Schema<T>["read"]): Schema<Knowable<T> | undefined> {
  return { read, absent: undefined, unknown: UNKNOWN, keep: all, form: "value" };
}

/** Numbers and booleans count as text, as they do in HCL. */
export function readText(value: unknown, _: Origin, field: string): string {
  if (typeof value === "object") throw new Malformed(`its \`${field}\` is not text`);
  return String(value);
}

export const text = scalar(readText);

export const flag = scalar((value) => (typeof value === "boolean" ? value : undefined));

export const count = scalar((value, origin, field) => {
  const digits = readText(value, origin, field);
  if (!/^\d*$/.test(digits)) throw new Malformed(`its \`${field}\` is not a whole number`);
  return digits ? Number(digits) : undefined;
});

/** Text that only the server writes, so that an object which is still to be made has none. */
export const assigned: Schema<string | undefined> = {
  read: asText,
  absent: undefined,
  unknown: undefined,
  keep: all,
  form: "value",
  computed: true,
};

/** The name of another object. If unknown, it is that of the resource which it refers to. */
export function nameOf(kind: Kind | "disk"): Schema<Name | undefined> {
  const trace = ({ path, name }: UnknownValue, { nameAt, resource }: Origin): Name =>
    name ?? nameAt?.(path, kind) ?? untracedName(`${path.join(".")} in ${resource?.address}`);
  return { ...text, trace };
}

/** `keepEntry` gives the value that a snapshot keeps for a key, if any. `special` reads the keys that are not plain text. */
export function map(
  keepEntry?: (key: string, value: unknown) => unknown,
  special?: Readonly<Record<string, Schema<Name | undefined>>>,
): Schema<StringMap> {
  const keep = (value: unknown): unknown => {
    const entries = Object.entries(asObject(value)).map(([key, inner]) => [key, keepEntry?.(key, inner)] as const);
    const left = entries.filter(([, inner]) => inner !== undefined);
    return left.length > 0 ? Object.fromEntries(left) : undefined;
  };
  const read = (value: unknown, origin: Origin, field: string): StringMap => {
    if (!isObject(value)) throw new Malformed(`its \`${field}\` is not an object`);
    let entries: Map<string, Name> | undefined;
    for (const key in value) {
      const entry = parse((special && Object.hasOwn(special, key) && special[key]) || text, value[key], origin, field);
      if (entry !== undefined) (entries ??= new Map()).set(key, entry);
    }
    return entries ?? NO_LABELS;
  };
  return { read, absent: NO_LABELS, unknown: UNKNOWN, keep: keepEntry ? keep : all, form: "value" };
}

/** A snapshot keeps the items that pass `isKept`. */
export function list<T>(item: Schema<T>, isKept?: (item: unknown) => boolean): Schema<readonly Knowable<T>[]> {
  const read = (value: unknown, origin: Origin, field: string): readonly Knowable<T>[] => {
    if (!Array.isArray(value)) throw new Malformed(`its \`${field}\` is not a list`);
    return value.map((inner) => (inner instanceof UnknownValue ? UNKNOWN : parse(item, inner, origin, field)));
  };
  const keep = (value: unknown): unknown => {
    const items = isKept ? asArray(value).filter(isKept) : asArray(value);
    return items.length > 0 || !isKept ? items.map(item.keep) : undefined;
  };
  return { read, absent: NONE, unknown: [UNKNOWN], keep, form: item.fields ? "blocks" : "value", fields: item.fields };
}

const textItems = list(text);
const isText = (value: unknown): value is string => typeof value === "string";

/** A list that says nothing unless all of it is known. */
export const texts: Schema<Knowable<readonly string[]>> = {
  ...textItems,
  trace: undefined,
  read: (value, origin, field) => {
    if (Array.isArray(value) && value.every(isText)) return value;
    const items = textItems.read(value, origin, field);
    return items.some(isUnknown) ? UNKNOWN : items.filter(isText);
  },
  absent: NONE,
  unknown: UNKNOWN,
};

/** An absent object reads as one whose fields are all absent, and an unknown one likewise. */
export function object<F extends Fields>(fields: F): Schema<ParsedFields<F>> {
  const byName = new Map(Object.entries(fields));
  const filled = (state: "absent" | "unknown"): ParsedFields<F> =>
    Object.fromEntries(Array.from(byName, ([name, schema]) => [name, schema[state]])) as ParsedFields<F>;
  const absent = filled("absent");
  const read = (value: unknown, origin: Origin, field: string): ParsedFields<F> => {
    if (!isObject(value)) throw new Malformed(`its \`${field}\` is not an object`);
    const parsed = Object.create(absent) as Record<string, unknown>;
    for (const name in value) {
      const schema = byName.get(name);
      if (schema && schema !== unread) parsed[name] = parse(schema, value[name], origin, name);
    }
    return parsed as ParsedFields<F>;
  };
  const keep = (value: unknown): unknown => {
    if (!isObject(value)) return undefined;
    const present = [...byName].filter(([name]) => value[name] !== undefined);
    return Object.fromEntries(present.map(([name, schema]) => [name, schema.keep(value[name])]));
  };
  return { read, absent, unknown: filled("unknown"), keep, form: "block", fields };
}

/** For an object whose mere presence counts. */
export function optional<T>(schema: Schema<T>): Schema<Knowable<T> | undefined> {
  const read: Schema<T | undefined>["read"] = (value, origin, field) =>
    isPadding(value, 0) ? undefined : schema.read(value, origin, field);
  return { ...schema, read, trace: undefined, absent: undefined, unknown: UNKNOWN };
}

/** The state of a `kubernetes_manifest` spells an absent object out, with nulls for its fields. */
function isPadding(value: unknown, depth: number): boolean {
  if (!isObject(value) || depth > 8) return value === null;
  let hasFields = false;
  for (const name in value) if (!(hasFields = isPadding(value[name], depth + 1))) return false;
  return hasFields;
}

export const computed = <T>(schema: Schema<T>): Schema<T> => ({ ...schema, computed: true });

/** The typed resources lack it. */
export const apiOnly = <T>(schema: Schema<T>): Schema<T> => ({ ...schema, form: "none" });

export const keptWhole = <T>(schema: Schema<T>): Schema<T> => ({ ...schema, keep: all });

export const notKept = <T>(schema: Schema<T>): Schema<T> => ({ ...schema, keep: nothing });

/** Not read, but kept in a snapshot. */
export const unread: Schema<undefined> = {
  read: nothing,
  absent: undefined,
  unknown: undefined,
  keep: all,
  form: "none",
};

/** A block of a typed resource whose fields the API has one level up. It reads as nothing, unless it is unknown. */
export function inline(fields: Fields): Schema<Knowable<undefined>> {
  return { ...scalar(nothing), keep: nothing, form: "inline", fields };
}
