// Follows a three-way patch, as Helm and `kubectl apply` make one, to what it keeps and what it may not change.
import { HIDDEN } from "../catalog/parameters/check";
import type { Path } from "../model/resource";
import type { ImmutableChange } from "../model/world";
import { distinct } from "../util/collections";
import { asArray, asObject, dig, isObject } from "../util/json";
import { kindOf } from ".";
import { IMMUTABLE_FIELDS, type ImmutableField } from "./immutable-fields";
import { UnknownValue } from "./raw";

/** The two sides of a patch besides the new manifest. Either may be missing from the input. */
export interface Patch {
  readonly live?: unknown;
  /** The manifest that was sent last. What only it has is removed. */
  readonly lastApplied?: unknown;
  /** `lastApplied` was worked out, and may not be what was sent. */
  readonly isDoubtful?: boolean;
  /** A null in the new manifest is not sent. Otherwise it removes the field. */
  readonly omitsNulls?: boolean;
}

interface Sides {
  readonly stored: unknown;
  readonly lastApplied: unknown;
  readonly next: unknown;
  /** `next` takes the place of `stored`, and is not merged into it. */
  readonly replaces: boolean;
  /** What `stored` lacks may be there all the same. */
  readonly isAbridged: boolean;
}

const NOT_KNOWN = new UnknownValue([]);
/** Deeper than any field of the API. */
const DEEPEST = 16;

export function immutableChangeOf(patch: Patch, next: unknown): ImmutableChange | undefined {
  const { live, lastApplied, isDoubtful } = patch;
  const kind = IMMUTABLE_FIELDS[kindOf(next)?.kind ?? ""];
  if (!kind) return undefined;
  const follow = (applied: unknown): ImmutableChange | undefined =>
    changeIn(patch, kind, [], {
      stored: live ?? applied,
      lastApplied: applied,
      next,
      replaces: applied === NOT_KNOWN && kind.isAllApplied === true,
      isAbridged: false,
    });
  if (!isDoubtful) return follow(lastApplied ?? NOT_KNOWN);
  const certain = follow(NOT_KNOWN);
  const likely = certain ?? (lastApplied === undefined ? undefined : follow(lastApplied));
  return certain ?? (likely && { restsOn: "last-applied", ...likely });
}

/** Of a workload's spec, the fields that others than its author are known to set: an autoscaler, or someone by hand. */
const SET_BY_OTHERS = ["replicas", "persistentVolumeClaimRetentionPolicy", "updateStrategy", "strategy", "paused"];

/** A field that neither manifest names keeps its live value. */
export function withUnnamedFields({ live, lastApplied, isDoubtful, omitsNulls }: Patch, next: unknown): unknown {
  const spec = dig(next, "spec");
  if (!live || !isObject(spec) || spec instanceof UnknownValue || !IMMUTABLE_FIELDS[kindOf(next)?.kind ?? ""])
    return next;
  const isUnnamed = (field: string): boolean =>
    (spec[field] === undefined || (spec[field] === null && omitsNulls === true)) &&
    (dig(lastApplied, "spec", field) ?? undefined) === undefined;
  // A manifest that is not known may well have named the others.
  const fields = lastApplied === undefined || isDoubtful ? ["replicas"] : SET_BY_OTHERS;
  const kept = fields.filter(isUnnamed).map((field) => [field, dig(live, "spec", field)]);
  return { ...asObject(next), spec: { ...spec, ...Object.fromEntries(kept) } };
}

function changeIn(patch: Patch, field: ImmutableField, path: Path, sides: Sides): ImmutableChange | undefined {
  const { lastApplied } = sides;
  const isAbridged = sides.isAbridged || (patch.live !== undefined && field.mayBeAbridged?.(patch.live) === true);
  const stored = sides.stored === HIDDEN || (isAbridged && sides.stored === undefined) ? lastApplied : sides.stored;
  const next = sides.next === null && patch.omitsNulls ? undefined : sides.next;
  if (stored instanceof UnknownValue || next instanceof UnknownValue || path.length > DEEPEST) return undefined;
  const wasApplied = !(lastApplied instanceof UnknownValue) && !isUnset(field, lastApplied);
  if (next === undefined && !sides.replaces && !wasApplied) return undefined;
  if (field.isSettable && isUnset(field, stored)) {
    const clearsAssigned = field.isAssigned && !patch.live && next !== undefined && isUnset(field, next);
    return clearsAssigned ? { path, isCleared: true, restsOn: "assigned" } : undefined;
  }

  const isList = Array.isArray(stored) || Array.isArray(next);
  const replaces = sides.replaces || isList || next === null;
  const inside = (inner: ImmutableField, step: string | number): ImmutableChange | undefined =>
    changeIn(patch, inner, [...path, step], {
      stored: dig(stored, step),
      lastApplied: lastApplied instanceof UnknownValue ? lastApplied : dig(lastApplied, step),
      next: dig(next, step),
      replaces,
      isAbridged,
    });
  if (isList) {
    const [from, to] = [asArray(stored), asArray(next)];
    if ([...from, ...to].some((item) => item instanceof UnknownValue)) return undefined;
    if (field.byDefault) {
      // An object that is taken over has no earlier manifest to say what the snapshot left out.
      if (isAbridged && stored === undefined && !dig(patch.lastApplied, "kind")) return undefined;
      const [was, will] = [from, to].map((items) => shown(items) ?? field.byDefault);
      return was === will ? undefined : between(path, was, will);
    }
    if (from.length !== to.length || ![...from, ...to].some(isObject))
      return shown(from) === shown(to) && from.length === to.length ? undefined : between(path, shown(from), shown(to));
    return firstOf([...from.keys()], (index) => inside(field, index));
  }
  if (isObject(stored) || isObject(next)) {
    const keys = field.fields
      ? Object.keys(field.fields)
      : distinct([stored, next].flatMap((side) => Object.keys(asObject(side))));
    return firstOf(keys, (key) => inside(field.fields?.[key] ?? field.values ?? {}, key));
  }
  const [from, to] = [stored, next].map((value) => (isUnset(field, value) ? field.byDefault : String(value)));
  const canonical = (text?: string): string | undefined => text && (field.canonical?.(text) ?? text);
  return canonical(from) === canonical(to) ? undefined : between(path, from, to);
}

function between(path: Path, from: string | undefined, to: string | undefined): ImmutableChange {
  return { path, from, to, isCleared: from !== undefined && to === undefined };
}

function isUnset({ keepsEmpty, keepsFalse }: ImmutableField, value: unknown): boolean {
  if (value === "") return !keepsEmpty;
  if (value === false) return !keepsFalse;
  return isObject(value) ? Object.values(value).every((inner) => isUnset({}, inner)) : !value && value !== 0;
}

/** A list of texts, or of objects with names. */
function shown(items: readonly unknown[]): string | undefined {
  return (
    items
      .map((item) => (isObject(item) ? (dig(item, "metadata", "name") ?? item.key ?? "…") : item))
      .map(String)
      .join(", ") || undefined
  );
}

function firstOf<T, R>(items: readonly T[], find: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}
