import { type Key, keyWithKind, type NamespacedName } from "./meta";
import type { Resource } from "./resource";
import { show } from "./unknown";
import type { World } from "./world";

export interface WarningEvent {
  /** The event's reference to its object. */
  readonly about: unknown;
  readonly reason: string;
  readonly message: string;
  readonly time: string;
}

/** A cluster as it stands, with no plan. */
export interface StandingCluster {
  /** It has no changes. */
  readonly world: World;
  /** By the identity of the object. */
  readonly warnings: ReadonlyMap<Key, WarningEvent>;
  /** For how many seconds an object has been Pending or Terminating, if the snapshot says. */
  readonly secondsWaited: (identity: Key) => number | undefined;
}

/** Stands for an object that no Terraform resource declares. Its address is `Kind/namespace/name`. */
export function liveResource(kind: string, object: NamespacedName): Resource {
  const address = keyWithKind(kind, object);
  return {
    address,
    block: address,
    modulePath: [],
    mode: "managed",
    type: kind,
    name: show(object.name),
    carrier: "live",
    action: "keep",
    replacePaths: [],
    deposed: false,
  };
}
