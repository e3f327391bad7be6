import type { Resource } from "./resource";
import type { Sentence } from "./sentence";

/** What the plan's objects say of the storage systems that run in the cluster. */
export interface StorageSystemFacts {
  readonly uninstalls: readonly Uninstall[];
  /** local-path is set up with a file system that all nodes share. */
  readonly hasSharedLocalPath: boolean;
}

/** The apply removes a system that holds the data of its volumes itself. */
export interface Uninstall {
  readonly system: string;
  readonly resource: Resource;
  /** Set where one workload serves the volumes: what becomes of it. `driver` is then its provisioner's whole name. */
  readonly server?: "removed" | "restarted" | "perhaps-restarted";
  /** Set where the system may stay, and its record of each volume goes with this object. */
  readonly recordsGoWith?: { readonly kind: "CustomResourceDefinition" | "Namespace"; readonly name: string };
  /** What must be so for it to happen. */
  readonly assumption?: Sentence;
  /** How the names of its drivers end. */
  readonly driver: string;
  /** The `clusterID` of the classes that it serves, where there can be several of the system. */
  readonly clusterId?: string;
  /**
   * `erases`: it deletes every volume. `refused`: it fails, unless someone has confirmed by hand that it may do so.
   * `waits`: it does not end while a volume is left. `abandons`: its daemons go, and the disks stay as they are.
   */
  readonly outcome: "erases" | "refused" | "waits" | "abandons";
  /** The release's value that lets the uninstall erase. */
  readonly confirmedBy?: string;
  /** Terraform waits until the system is gone. */
  readonly isAwaited?: boolean;
}
