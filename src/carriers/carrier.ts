// A carrier is a way to bring objects to a cluster. It yields them raw, with how they are delivered, and decodes nothing.
import type { Operator } from "../catalog/operator";
import type { StorageSystem } from "../catalog/storage-systems";
import { kindOfType } from "../kinds";
import type { Patch } from "../kinds/patch";
import { type Origin, UnknownValue } from "../kinds/raw";
import type { ReleaseFault } from "../model/release";
import type { Action, Path, Resource } from "../model/resource";
import type { Doubt } from "../model/doubt";
import type { Delivery, UnknownFate } from "../model/world";
import type { TerraformPlan } from "../terraform";
import type { PlanEntry } from "../terraform/plan-entry";
import type { Value } from "../terraform/values/value";
import type { Secrets } from "../util/secrets";
import { nameAt } from "./unknown-names";
import type { Rendering } from "./helm/rendering";
import type { ValueFinder } from "./helm/chart-value";

/** What the apply does to one API object. `after` is left out where it is the same as `before`. */
export interface RawChange {
  readonly origin: Origin & { readonly resource: Resource };
  readonly action: Action;
  readonly before?: unknown;
  readonly after?: unknown;
  /** What a release has sent of the object, where `before` may be the little that a snapshot keeps. */
  readonly sent?: unknown;
  /** The fields that an update changes and does not send, and the object as it would be with them. */
  readonly unsent?: { readonly paths: readonly Path[]; readonly intended: unknown };
  /** Of an update that sends the whole manifest. */
  readonly patch?: Patch;
  readonly delivery: Delivery;
}

/** What every carrier reads with, and what it adds to besides its changes. */
export interface Reading {
  readonly terraform: TerraformPlan;
  readonly secrets: Secrets;
  readonly notChecked: Doubt[];
  /** Resources that deliver objects which the plan does not show. */
  readonly withUnknownObjects: Set<Resource>;
  /** Likewise, resources whose removal takes such objects along. */
  readonly removedWithUnknownObjects: Set<Resource>;
  readonly unknownFates: UnknownFate[];
  readonly releaseFaults: ReleaseFault[];
  readonly charts: Charts;
  /** The team's own. */
  readonly operators: readonly Operator[];
  readonly storageSystems: readonly StorageSystem[];
}

/** What is known of a cluster's Helm releases beside their own arguments. */
export interface Charts {
  /** By address. */
  readonly renderings: ReadonlyMap<string, readonly Rendering[]>;
  /** Whether the plan touches a release, or something that it bears on. */
  readonly bearsOnPlan: (release: PlanEntry) => boolean;
  /** `namespace/name` of each release that the plan removes. */
  readonly uninstalled: () => ReadonlySet<string>;
  readonly valueFinders: Map<Resource, ValueFinder>;
}

/** The objects that a snapshot or a data source shows, and the kinds of which that is all. */
export interface Live {
  readonly objects: readonly unknown[];
  readonly closed: ReadonlySet<string>;
}

/** A plain write through the API. Each carrier says where it differs. */
export const PLAIN_DELIVERY: Delivery = {
  waits: false,
  awaitsDeletion: true,
  rollsOut: false,
  onExisting: "fails",
  sendsAll: true,
  isRefreshed: false,
  comparesSizes: false,
  needsRollingUpdate: false,
};

export function originOf(entry: PlanEntry, terraform: TerraformPlan): RawChange["origin"] {
  return { resource: entry.resource, nameAt: (path, kind) => nameAt(entry, path, kind, terraform) };
}

export function declaredKind({ resource, after }: Pick<PlanEntry, "resource" | "after">): unknown {
  return kindOfType(resource.type)?.kind ?? after?.at("manifest", "kind").text ?? after?.at("kind").text;
}

export function declaredName({ after }: Pick<PlanEntry, "after">): string | undefined {
  return (
    after?.at("metadata", 0, "name").text ?? after?.at("manifest", "metadata", "name").text ?? after?.at("name").text
  );
}

/** No field that the model reads lies deeper. */
export const DEEPEST_FIELD = 32;

/** A value as part of a raw object. `path` leads to it in its resource. */
export function rawOf(value: Value, path: Path): unknown {
  return value.toJson((_, at) => new UnknownValue([...at]), path);
}

/** Whether an update changes what lies at `path`. */
export function changesAt(action: Action, before: Value | undefined, after: Value | undefined, ...path: Path): boolean {
  return action === "update" && after?.at(...path).differsFrom(before?.at(...path)) === true;
}
