import type { CloudCluster, CloudDisk } from "./cloud";
import type { NodeChanges } from "./node-changes";
import type { Key, KubeObject } from "./objects";
import type { ReleaseFault, ReleaseRef } from "./release";
import type { Action, Path, Resource } from "./resource";
import type { Sentence } from "./sentence";
import type { StateVersion } from "./state-version";
import type { StorageSystemFacts } from "./storage-systems";
import type { Name } from "./unknown";
import type { Workload } from "./workload";

/** How a resource brings an object to the cluster. Each carrier has its own ways. */
export interface Delivery {
  /** After the write, Terraform waits until the claim is bound, or the workload's pods run. */
  readonly waits: boolean;
  /** After a delete, it waits until the object is gone. */
  readonly awaitsDeletion: boolean;
  /** An update changes the pod template, so every pod is replaced. */
  readonly rollsOut: boolean;
  /** What a create does to an object of that name. `adopts`: it takes over one with its release's ownership metadata. */
  readonly onExisting: "fails" | "patches" | "adopts";
  /** An update sends whatever changed. Otherwise a change that the API refuses is planned as a replacement. */
  readonly sendsAll: boolean;
  /** `before` was read from the cluster, with what the server filled in, and is not just what was sent. */
  readonly isRefreshed: boolean;
  /** The provider fails the apply if the API server stores a size in another spelling. */
  readonly comparesSizes: boolean;
  /** The provider's wait fails on a StatefulSet that is not updated by rolling. */
  readonly needsRollingUpdate: boolean;
  /**
   * Its place among the objects of a release. Those of one stage are written together, by rank, and then awaited.
   * Hooks have stages of their own, before and after 0.
   */
  readonly sequence?: { readonly stage: number; readonly rank: number };
  /** The wait ends when no more pods are unavailable than a rolling update allows. */
  readonly allowsUnavailable?: boolean;
  /** It waits whatever `wait` says, and is undone if it fails. */
  readonly isAtomic?: boolean;
  /** A controller writes it some time later, so a refusal fails no resource. */
  readonly isByController?: boolean;
  /** An update puts the object in place of the live one, without what the server filled in. */
  readonly replacesWhole?: boolean;
  /** A delete has the garbage collector take what the object owns at once, without waiting for its finalizers. */
  readonly deletesInForeground?: boolean;
  /** It is deleted in the course of an update. */
  readonly isPruned?: boolean;
  /** The data is on other replicas by the time that an operator deletes the claims that this change removes. */
  readonly movesDataFirst?: boolean;
  /** What must be so for `after` to be as it is described. A failure that rests on it is only a warning. */
  readonly assumptionAfter?: Sentence;
  /** Likewise for `before`, and so for what an update or a delete does. */
  readonly assumptionBefore?: Sentence;
  /** Nothing is known of the revision before, so it may meet older claims. */
  readonly hasUnknownPredecessor?: boolean;
  /** An update also deletes the workload's pods, whether or not their template changes. */
  readonly recreatesPods?: boolean;
  /** Nothing is written, because the cluster has a release of this name that the state lacks. */
  readonly nameInUse?: ReleaseRef & { readonly isCertain: boolean };
}

/** It is one of several objects that one resource installs and removes together, and that no plan refreshes. */
export function isBundled({ sequence }: Delivery): boolean {
  return sequence !== undefined;
}

export function isHook({ sequence }: Delivery): boolean {
  return Boolean(sequence?.stage);
}

/** What the apply does to one object. A Helm release makes many; a rename of the object makes one. */
export interface Change<T extends KubeObject = KubeObject> {
  readonly resource: Resource;
  readonly action: Action;
  readonly before?: T;
  readonly after?: T;
  /** The fields that the provider leaves out of an update, and what the configuration asks for with them. */
  readonly unsent?: { readonly paths: readonly Path[]; readonly intended: T };
  readonly immutable?: ImmutableChange;
  readonly delivery: Delivery;
}

/** The first field that an update changes, of those that the API server lets no update change. */
export interface ImmutableChange {
  readonly path: Path;
  readonly from?: string;
  readonly to?: string;
  readonly isCleared?: boolean;
  /** No live object shows the old value: it is from a manifest that was worked out, or the control plane assigned it. */
  readonly restsOn?: "last-applied" | "assigned";
}

/** Terraform's dependency graph. Both relations are transitive. */
export interface Order {
  dependsOn(from: Resource, to: Resource): boolean;
  /** The configuration of the provider of `from` refers to `to`, so that it waits for the write of `to`. */
  providerDependsOn(from: Resource, to: Resource): boolean;
  /** Which of these blocks a block waits for, each with the instance keys that count (all, when undefined). */
  among(blocks: Iterable<string>): (block: string) => Dependencies;
  /** The blocks that it depended on when last applied, which is what orders deletes. */
  recordedDependencies(resource: Resource): ReadonlySet<string>;
  /** The blocks on a shortest path of references from `from` to `to`, both included. */
  path(from: Resource, to: Resource): readonly string[];
  /** Something refers to `to`, and `from` has locals or dynamic blocks that could not be read. */
  mayHideDependency(from: Resource, to: Resource): boolean;
}

export type Dependencies = ReadonlyMap<string, ReadonlySet<string> | undefined>;

/** Everything known about one cluster, before and after the apply. */
export interface World {
  readonly changes: readonly Change[];
  /** What a snapshot or a data source shows. */
  readonly live: readonly KubeObject[];
  /** The snapshot's workloads, which `live` leaves out: the plan's version of a workload is the one that is followed. */
  readonly liveWorkloads: readonly Workload[];
  /** The API's kinds of which `live` is the whole truth. Of the others, more may exist. */
  readonly closed: ReadonlySet<string>;
  /** Classes that a data source looked for and did not find. */
  readonly absentClasses: ReadonlySet<Name>;
  /** `kubernetes_annotations` that make a class the default, or stop it being so. */
  readonly defaultClassPatches: ReadonlyMap<Name, { readonly isDefault: boolean; readonly resource: Resource }>;
  /** Resources that the plan creates or changes, and whose objects it does not show. They may supply anything. */
  readonly withUnknownObjects: readonly Resource[];
  /** Releases and custom resources that the plan removes. Pods that it does not show may go with them. */
  readonly removedWithUnknownObjects: readonly Resource[];
  readonly unknownFates: readonly UnknownFate[];
  readonly releaseFaults: readonly ReleaseFault[];
  /** Of the namespaces in `live`, those that are not there until one of these releases is installed. */
  readonly namespaceCreators: ReadonlyMap<Name, readonly Resource[]>;
  readonly stateVersionOf: (resource: Resource) => StateVersion | undefined;
  /** Custom resources that the plan creates or changes. Their operators may make claims and pods. */
  readonly customResources: readonly Resource[];
  /** `live` has the nodes as these leave them, which may be too late to keep a pod away. */
  readonly nodePatches: readonly NodePatch[];
  /** The identities of objects under other provider configurations, which may be this same cluster. */
  readonly elsewhere: ReadonlySet<Key>;
  readonly storageSystems?: StorageSystemFacts;
  readonly cloud?: CloudCluster;
  /** What the apply does to the live nodes and to the drivers. */
  readonly nodeChanges?: NodeChanges;
  readonly disks: readonly CloudDisk[];
  readonly order: Order;
  /** The plan may have been made with `-refresh=false`, so that its state is as the last apply left it. */
  readonly mayBeStale?: boolean;
  /** It is a cluster as it stands, for an audit. */
  readonly hasNoPlan?: boolean;
}

/** A change of a release or a custom resource that exists, of which the input does not say what it does to claims. */
export interface UnknownFate {
  readonly resource: Resource;
  /** Follows "because". */
  readonly reason: string;
  /** What would settle it. */
  readonly advice: Sentence;
  /** The custom resource, where only its claims are meant. */
  readonly owner?: { readonly kind: string; readonly namespace: string; readonly name: string };
}

export interface NodePatch {
  readonly resource: Resource;
  /** Its node, a label or a taint is unknown until apply. */
  readonly isUnread: boolean;
}
