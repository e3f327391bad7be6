// Making values, and taking them apart, as the evaluator does it.
import { compareText, once } from "../../util/collections";
import type { Type } from "./type";
import { type Notes, Value } from "./value";

/** What Terraform, too, takes for an error, and so what `try` and `can` catch. */
export class Invalid extends Error {}

/** Terraform has an answer, and we cannot be sure of it. It makes the call or the operation that it is in unknown. */
export class Unsure extends Error {}

// Taking a stack trace costs more than all the rest of a `try`.
const [INVALID, UNSURE] = [once(() => new Invalid()), once(() => new Unsure())];

export function invalid(): never {
  throw INVALID();
}

export function unsure(): never {
  throw UNSURE();
}

export type Entry = readonly [key: string, value: Value];

export const STRING: Type = { kind: "string" };
export const NUMBER: Type = { kind: "number" };
export const BOOL: Type = { kind: "bool" };
export const ANY: Type = { kind: "any" };
export const UNTOLD: Type = { kind: "untold" };
export const NULL = Value.from(null);

export function string(text: string): Value {
  return Value.from(isAscii(text) ? text : text.normalize());
}

export function isAscii(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

/** Terraform's numbers have 512 bits, so one that fills a double may not be the same. */
export function number(value: number): Value {
  const isExact = Number.isSafeInteger(value) || /^-?[\d.]{1,13}$/.test(String(value));
  return isExact && !Object.is(value, -0) ? Value.from(value) : unsure();
}

export function object(entries: readonly Entry[]): Value {
  return Value.from(Object.fromEntries(entries));
}

export function typed(value: Value, type: Type): Value {
  return value.noting({ type });
}

export function listOfStrings(texts: readonly string[]): Value {
  return typed(Value.from(texts.map(string)), { kind: "list", of: STRING });
}

/** A value that could be anything, lines of YAML included. */
export function anything(reason?: string): Value {
  return Value.unknown(reason).noting({ isMarkup: true });
}

/** The unknown result of doing something with these values. */
export function unknownFrom(inputs: readonly Value[], notes: Notes = {}): Value {
  const leaves = inputs.flatMap(leavesOf);
  const isMarkup = leaves.some(({ notes, text = "" }) => notes.isMarkup || /\n|: /.test(text));
  const unknown = Value.unknown(leaves.find((leaf) => leaf.reason)?.reason).noting({ isMarkup, ...notes });
  return madeFrom(leaves, unknown);
}

/** Sensitive if any of the inputs is. */
export function madeFrom(inputs: readonly Value[], result: Value): Value {
  return inputs.some((input) => input.sensitive) ? result.asSensitive() : result;
}

export function leavesOf(value: Value): readonly Value[] {
  return isCollection(value) ? value.members.flatMap(leavesOf) : value.pieces;
}

export function isCollection(value: Value): boolean {
  return value.isSequence || value.isMapping;
}

/** In the order of their bytes in UTF-8. */
export function compareStrings(a: string, b: string): number {
  if (/[\ud800-\udfff]/.test(a + b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return compareText(a, b);
}

/** In Terraform's order, which is that of the keys. */
export function entriesOf(value: Value): Entry[] {
  if (value.unknown || value.notes.isPartial) unsure();
  return value.isMapping ? value.entries.sort(([a], [b]) => compareStrings(a, b)) : invalid();
}

export function itemsOf(value: Value): Value[] {
  return value.isSequence ? value.items : value.unknown ? unsure() : invalid();
}

/** The same shape, as a tuple or an object. */
export function mapMembers(value: Value, map: (member: Value, key: string | number) => Value): Value {
  const mapped = value.isSequence
    ? Value.from(value.items.map(map))
    : object(value.entries.map(([key, member]) => [key, map(member, key)]));
  return madeFrom([value], mapped.noting({ span: value.span }));
}

export function stringOf(value: Value): string {
  return String(value.primitive ?? (value.unknown ? unsure() : invalid()));
}

export function numberOf(value: Value): number {
  if (value.number !== undefined) return value.number;
  const text = stringOf(value);
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) return text.length > 15 ? unsure() : Number(text);
  return /^[-+]?(inf|[\d.]+p)/i.test(text) ? unsure() : invalid();
}

export function integerOf(value: Value): number {
  return Number.isInteger(numberOf(value)) ? numberOf(value) : invalid();
}

export function booleanOf(value: Value): boolean {
  if (value.flag !== undefined) return value.flag;
  return value.number === undefined && /^(true|false|1|0)$/.test(stringOf(value))
    ? /true|1/.test(stringOf(value))
    : invalid();
}
