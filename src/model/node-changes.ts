import type { ChangeSource } from "./change-source";
import type { CloudCluster, NodePool } from "./cloud";
import { needsCluster } from "./doubt";
import { isMoved, type NodePlugin } from "./node-plugin";
import type { Node } from "./objects";
import type { Path, Resource } from "./resource";
import type { Name } from "./unknown";
import type { Pod } from "./workload";

/** The nodes that go, change and come, and the drivers that go, under a cluster's existing volumes. */
export interface NodeChanges {
  readonly removed?: readonly NodeRemoval[];
  readonly updated?: readonly NodeUpdate[];
  readonly added?: readonly NewNodes[];
  readonly removedDrivers?: readonly DriverRemoval[];
  readonly nodePlugins?: readonly NodePlugin[];
  /** Drivers that a release has after the apply, so that removing another installation leaves them. */
  readonly installedDrivers?: readonly string[];
  /** Clusters that the plan deletes or replaces, and that no snapshot is tied to. */
  readonly otherRemovedClusters?: readonly CloudCluster[];
}

export const VOLUMES_NOT_SEEN = needsCluster(
  "the plan changes nodes or storage drivers, and the cluster's existing volumes were not seen",
);

/** Whether a snapshot shows all that it takes to follow such changes. */
export function showsVolumesInUse({ closed }: { readonly closed: ReadonlySet<string> }): boolean {
  return ["Node", "PersistentVolume", "PersistentVolumeClaim", "Pod"].every((kind) => closed.has(kind));
}

/** What could take a driver off a node that stays as it is. */
export function driverDisruptions(
  removed: readonly DriverRemoval[],
  plugins: readonly NodePlugin[] = [],
): ChangeSource[] {
  return [...removed, ...plugins.filter(isMoved)];
}

/** The attributes that give a pool's nodes their properties. */
export type PoolAttributes = Readonly<Partial<Record<"zones" | "labels" | "taints" | "machineType" | "size", Path>>>;

interface ChangeOfPool extends ChangeSource {
  readonly poolName?: string;
  /** Those that change. A finding stands at the one that keeps the pod out. */
  readonly attributes?: PoolAttributes;
}

export interface NodeRemoval extends ChangeOfPool {
  readonly nodes: readonly Node[];
  /**
   * `deleted`, `replaced`: the pool's nodes all go at once. `upgraded`: they are drained and made anew, a few at a time.
   * `drifted`: likewise, but by Karpenter, and perhaps only some. `zone-removed`, `scaled-down`: the pool stays, with fewer nodes.
   */
  readonly reason: "deleted" | "replaced" | "upgraded" | "drifted" | "zone-removed" | "scaled-down";
  /** Only so many of them go, and the cloud picks which. Those that stay are among the added nodes. */
  readonly count?: number;
  /** They are only stopped, which keeps their OS disks. */
  readonly areDeallocated?: boolean;
}

/** Whether each node is drained before the next goes. */
export const isRolling = ({ reason }: NodeRemoval): boolean => reason === "upgraded" || reason === "drifted";

/** Nodes that stay, with other labels or taints. */
export interface NodeUpdate extends ChangeOfPool {
  /** As they will be. */
  readonly nodes: readonly Node[];
}

export interface NewNodes {
  /** Each node is in one of the pool's zones, by chance. */
  readonly pool: NodePool;
  /** `Infinity` where the pool grows as far as its pods need. */
  readonly count: number;
  /** The nodes whose place they take. These show the labels that the pool's settings do not. */
  readonly predecessors?: readonly Node[];
  /** Labels that the predecessors had from their pool, and that this one does not give. */
  readonly droppedLabels?: readonly (readonly [key: string, value: string])[];
  /** Beyond those of the pool, as user data can give them: the `same` that the predecessors have, or `any`. */
  readonly otherLabels?: "same" | "any";
  /** They come only if an autoscaler asks for them. */
  readonly needsAutoscaler?: boolean;
  /** Of a pool whose zones are not known: it has `fewer` than its predecessors, or perhaps `other` ones. */
  readonly unknownZones?: "fewer" | "other";
}

export interface DriverRemoval extends ChangeSource {
  /** The name that it registers under. */
  readonly driver: string;
  /** Only this DaemonSet of it goes: from these nodes, or else from all. */
  readonly nodePlugin?: {
    readonly name: Name;
    readonly nodes?: readonly Name[];
    /** These pods leave the nodes, and it is where they go that it does not run. */
    readonly evicted?: readonly Pod[];
  };
  /** It would install the driver again, but is created while the old installation is still there. */
  readonly rival?: Resource;
}
