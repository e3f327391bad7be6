import type { CreateVolumeError } from "../catalog/create-volume";
import type { Driver } from "../catalog/driver";
import type { ParameterError } from "../catalog/parameters/check";
import type { CloudDisk, AddOnWithoutCredentials } from "../model/cloud";
import type { NodeTerms } from "../model/labels";
import type { DriverRemoval, NodeRemoval, NodeUpdate } from "../model/node-changes";
import {
  apiKindOf,
  type Claim,
  type DataSource,
  type KubeObject,
  type LimitRange,
  type NamespacedName,
  type Quota,
  type StorageClass,
  type Volume,
} from "../model/objects";
import type { Quantity } from "../model/quantity";
import type { ReleaseFault, ReleaseRef } from "../model/release";
import type { Path, Resource } from "../model/resource";
import type { Sentence } from "../model/sentence";
import type { Uninstall } from "../model/storage-systems";
import { knownItems, type Name } from "../model/unknown";
import { type PodVolume, templateClaimName, type VolumeUse, type Workload } from "../model/workload";
import type { Change } from "../model/world";
import type { AuditCause } from "./audit/causes";
import type { ClassInfo } from "./cluster/classes";
import type { DiskMisfit } from "./cluster/machines";
import type { Mismatch } from "./cluster/volume-pool";
import type { Doubt } from "../model/doubt";
import type { DriverCause } from "./driver-causes";
import type { DataOnNodes, Hindrance, StrandedPods } from "./node-changes/causes";
import type { LossAcceptance } from "./settings";

/** One cause, with how sure it is and what it takes down. */
export interface Problem<K extends Cause["kind"] = Cause["kind"]> {
  readonly cause: CauseOf<K>;
  /** False when chance decides. */
  readonly certain: boolean;
  /** Chance decides whether it is this problem, but not whether there is one. */
  readonly hasNoEscape?: boolean;
  readonly doubts: readonly Doubt[];
  /** The cluster was like this before, and the plan neither changes nor affects what is stuck. */
  readonly preexisting: boolean;
  /** An audit found it, so its words name no plan, and its help is no HCL. */
  readonly hasNoPlan?: boolean;
  readonly affected: readonly ObjectRef[];
}

export interface ObjectRef extends NamespacedName {
  readonly kind: string;
  readonly resource?: Resource;
}

/** A claim by its name, with the claim or template that declares it. */
export interface ClaimInstance extends NamespacedName {
  readonly claim: Claim;
  /** The workload that makes it from a template. */
  readonly maker?: Workload;
}

/** The scheduler's filters, in its order. */
export const FILTER_REASONS = [
  "taint",
  "node-affinity",
  "host-port",
  "disk-conflict",
  "single-pod",
  "attach-limit",
  "volume-affinity",
  "no-volume",
  "volume-zone",
  "spread",
  "pod-affinity",
  "anti-affinity",
] as const;
export type FilterReason = (typeof FILTER_REASONS)[number];

/** Why a node cannot take a pod that ran elsewhere. */
export type Rejection = FilterReason | "disk-type";

export type Tally = readonly (readonly [FilterReason, number])[];

/** Why no node takes a pod. */
export interface Unschedulable {
  readonly workload: Workload;
  /** How many nodes each filter turns down. Absent when the nodes are not known. */
  readonly reasons?: Tally;
  /** The last filter that any node reaches. */
  readonly decisive: FilterReason;
  /** The zones of the nodes that the pod's own constraints allow. */
  readonly podZones: readonly string[];
  /** The taints that keep it off the nodes which it asks for. */
  readonly taints: readonly string[];
}

/** What ties a claim to some nodes. */
export interface TopologyConstraint {
  readonly pvc: ClaimInstance;
  readonly by:
    | "static-volume"
    | "existing-volume"
    | "immediate-binding"
    | "first-consumer"
    | "allowed-topologies"
    | "selected-node";
  readonly terms: NodeTerms;
  readonly volume?: Volume;
  readonly storageClass?: StorageClass;
}

export type ProvisioningError =
  | CreateVolumeError
  | { readonly what: "needs-node" }
  | { readonly what: "parameter"; readonly parameter: string }
  | { readonly what: "zones-twice" }
  | { readonly what: "one-zone" }
  | { readonly what: "outside-topology"; readonly node: Name }
  | { readonly what: "no-such-node"; readonly node: Name }
  | { readonly what: "no-driver-on-node"; readonly node: Name }
  | { readonly what: "no-plugin" };

export type DataSourceError =
  | { readonly what: "missing" | "unready" | "unsupported" }
  | { readonly what: "driver"; readonly driver: string }
  | { readonly what: "not-csi"; readonly type: string }
  | { readonly what: "size"; readonly size: Quantity }
  | { readonly what: "volume-mode"; readonly volumeMode: string };

/** Why the kubelet cannot give a pod a volume that is bound and in reach. */
export type MountError =
  | { readonly what: "use"; readonly use: VolumeUse }
  | { readonly what: "access-mode"; readonly volume: Volume; readonly mode: string; readonly driver: Driver }
  | { readonly what: "twice"; readonly other: PodVolume }
  | { readonly what: "service-name"; readonly volume: Volume }
  | { readonly what: "no-mount-target"; readonly fileSystem: CloudDisk; readonly zones: readonly string[] };

export type FieldError =
  | { readonly what: "quantity"; readonly text: string }
  | { readonly what: "no-size" | "no-access-mode" | "mixed-single-pod" | "local-without-affinity" | "empty-namespace" }
  | { readonly what: "source-count"; readonly count: number }
  | { readonly what: "stray-mount"; readonly name: string }
  | { readonly what: "unsupported-value"; readonly value: string; readonly supported: readonly string[] };

/** Why data goes, or is left behind. */
export type Removal =
  | { readonly how: "deleted" | "replaced"; readonly change: Change }
  | { readonly how: "shrunk"; readonly change: Change; readonly from: Quantity; readonly to: Quantity }
  | { readonly how: "new-address"; readonly change: Change; readonly successor: Resource }
  | { readonly how: "namespace" | "owner"; readonly change: Change; readonly successor?: Resource }
  | { readonly how: "release"; readonly change: Change }
  | { readonly how: "set-deleted"; readonly change: Change; readonly successor?: Resource }
  | { readonly how: "scaled-down"; readonly change: Change }
  /** It was deleted before this plan, and only its pods hold it. `change` is to their workload, or to the claim. */
  | { readonly how: "terminating"; readonly change: Change }
  /** Likewise, and a change of their nodes evicts the pods. It is still held if some of them stay. */
  | { readonly how: "evicted"; readonly resource?: Resource; readonly isStillHeld: boolean }
  /** An operator deletes the claims of `template` in an update of its resource. */
  | {
      readonly how: "operator";
      readonly change: Change;
      readonly template: Claim;
      readonly why: "volume-removed" | "set-removed" | "template-changed";
    }
  | { readonly how: "uninstall"; readonly resource: Resource; readonly uninstall: Uninstall }
  | { readonly how: "cloud-disk"; readonly disk: CloudDisk }
  /** `deletes`: the data goes whatever the reclaim policy, with the cluster's nodes or with disks that the cloud deletes. */
  | { readonly how: "cluster"; readonly resource: Resource; readonly deletes?: "nodes" | "disks" }
  | { readonly how: "node"; readonly resource?: Resource; readonly data: DataOnNodes };

/** How a workload stops using a claim that stays. */
export type Parting =
  | { readonly how: "removed" | "scaled-down" }
  /** `next` runs without the data. `isUnmounted`: its pods still have the volume, but no container mounts it. */
  | { readonly how: "goes-on"; readonly next: Workload; readonly isUnmounted: boolean };

/** Whether a loss is accepted, and how it could be. */
export interface Acceptance {
  readonly accepted: boolean;
  /** The entries of `acceptDataLoss` that accept it. */
  readonly acceptedBy: readonly LossAcceptance[];
  /** The entry to add. There is none where the input shows nothing to tie it to. */
  readonly entry?: LossAcceptance;
  /** An entry names the claim, but as it was before an earlier apply. */
  readonly hasStaleEntry: boolean;
}

export interface Reclaim {
  readonly policy: string | undefined;
  /** The claim's volume, where its name is known. */
  readonly volume?: Name;
  readonly from: "volume" | "class" | "nothing";
  readonly name?: Name;
}

export type Cause =
  // Binding
  | {
      readonly kind: "empty-class";
      readonly pvc: ClaimInstance;
      readonly outcome: "pending" | "wrong-disk" | "default-used" | "no-default";
      readonly given?: ClassInfo;
      readonly volume?: Volume;
    }
  | { readonly kind: "no-class"; readonly pvc: ClaimInstance; readonly classes: readonly string[] }
  | {
      readonly kind: "class-missing";
      readonly pvc: ClaimInstance;
      readonly className: Name;
      readonly classes: readonly string[];
    }
  | {
      readonly kind: "volume-missing";
      readonly pvc: ClaimInstance;
      readonly name: Name;
      readonly volumes: readonly string[];
    }
  | {
      readonly kind: "volume-mismatch";
      readonly pvc: ClaimInstance;
      readonly volume: Volume;
      readonly given?: ClassInfo;
      readonly mismatches: readonly Mismatch[];
      /** They bind all the same, because each names the other, and then no pod can use the volume. */
      readonly isBound?: boolean;
    }
  | { readonly kind: "volume-released"; readonly pvc: ClaimInstance; readonly volume: Volume }
  | {
      readonly kind: "no-volume-left";
      readonly pvc: ClaimInstance;
      readonly className: Name;
      readonly isDelayBinding: boolean;
      readonly volumes: readonly Volume[];
      readonly takenBy: readonly string[];
    }
  | {
      readonly kind: "volume-bypassed";
      readonly pvc: ClaimInstance;
      readonly volume: Volume;
      readonly given: ClassInfo;
      readonly mismatches: readonly Mismatch[];
    }
  | { readonly kind: "shared-handle"; readonly volume: Volume; readonly twin: Volume }
  | { readonly kind: "brief-wait"; readonly workload: Workload; readonly template: Claim; readonly className: Name }
  // Provisioning
  | DriverCause
  | {
      readonly kind: "driver-missing";
      readonly driver: string;
      /** The one that does its job on this cluster. */
      readonly instead?: string;
      readonly subject: KubeObject;
      readonly className?: Name;
      readonly removedIn?: string;
    }
  | {
      readonly kind: "provisioning-refused";
      readonly pvc: ClaimInstance;
      readonly storageClass: StorageClass;
      readonly driver?: Driver;
      readonly error: ProvisioningError;
    }
  | {
      readonly kind: "zone-mismatch";
      readonly outcome: "no-such-volume-zone" | "no-node-in-zone" | "nodes-unknown";
      readonly pvc?: ClaimInstance;
      readonly storageClass: StorageClass;
      readonly zone: string;
      /** The volume zones where provisioning fails; the nodes' zones where the pod finds no node. */
      readonly otherZones: readonly string[];
      readonly unschedulable?: Unschedulable;
    }
  | {
      readonly kind: "old-zone-label";
      readonly subject: KubeObject;
      readonly path: Path;
      readonly key: string;
      readonly unschedulable?: Unschedulable;
    }
  | {
      readonly kind: "class-parameter";
      readonly storageClass: StorageClass;
      readonly error: ParameterError;
      readonly pvc?: ClaimInstance;
    }
  | {
      readonly kind: "data-source";
      readonly pvc: ClaimInstance;
      readonly source: DataSource;
      readonly driver?: Driver;
      readonly error: DataSourceError;
    }
  | { readonly kind: "no-credentials"; readonly addOn: AddOnWithoutCredentials }
  // Scheduling and attaching
  | ({
      readonly kind: "machine";
      readonly workload: Workload;
      readonly pvc: ClaimInstance;
      readonly storageClass?: StorageClass;
    } & DiskMisfit)
  | {
      readonly kind: "fargate";
      readonly workload: Workload;
      readonly mount: PodVolume;
      readonly name: Name;
      readonly profile?: Resource;
      readonly driver?: Driver;
    }
  | {
      readonly kind: "mount";
      readonly workload: Workload;
      readonly mount: PodVolume;
      readonly name: Name;
      readonly pvc: ClaimInstance;
      readonly error: MountError;
    }
  | { readonly kind: "node-name"; readonly workload: Workload; readonly pvc: ClaimInstance; readonly given: ClassInfo }
  | {
      readonly kind: "claim-missing";
      readonly workload: Workload;
      readonly mount: PodVolume;
      readonly name: Name;
      readonly similar?: Claim;
      readonly deletedBy?: Resource;
    }
  | {
      readonly kind: "out-of-reach";
      readonly unschedulable: Unschedulable;
      readonly constraints: readonly [TopologyConstraint, ...TopologyConstraint[]];
      readonly moved: boolean;
    }
  | {
      readonly kind: "disk-elsewhere";
      readonly workload: Workload;
      readonly disk: CloudDisk;
      readonly volume?: Volume;
    }
  | {
      readonly kind: "no-node";
      readonly unschedulable: Unschedulable;
      readonly constraint?: TopologyConstraint;
      readonly missingNode?: Name;
    }
  | {
      readonly kind: "single-writer";
      readonly workload: Workload;
      readonly mount: PodVolume;
      /** The claim's or the disk's name. */
      readonly name: Name;
      readonly conflict: "disk-conflict" | "multi-attach" | "single-pod" | "disk-in-use";
      readonly holder: ObjectRef;
      /** `next-revision`: all is well until the next update, which hangs for sure or by chance. */
      readonly against: "replica" | "old-revision" | "other" | "next-revision" | "next-revision-by-chance";
    }
  | { readonly kind: "rollout-blocked"; readonly unschedulable: Unschedulable }
  // Nodes and drivers that change under existing volumes
  | ({
      readonly kind: "stranded";
      readonly claims: readonly ObjectRef[];
      readonly workloads: readonly ObjectRef[];
      /** Absent when no node is left. */
      readonly reason?: Rejection;
    } & StrandedPods)
  | {
      readonly kind: "driver-removed";
      readonly driverRemoval: DriverRemoval;
      readonly claims: readonly ObjectRef[];
      /** The workloads whose pods lose their nodes in the same apply. */
      readonly evicted: readonly ObjectRef[];
    }
  | {
      readonly kind: "host-path-lost";
      readonly removal: NodeRemoval;
      readonly paths: readonly string[];
      readonly workloads: readonly ObjectRef[];
    }
  | {
      readonly kind: "pod-not-recreated";
      readonly nodeChange: NodeRemoval | NodeUpdate;
      readonly pods: readonly ObjectRef[];
    }
  | {
      readonly kind: "pods-held-back";
      readonly nodeChange: NodeRemoval | NodeUpdate;
      readonly workloads: readonly ObjectRef[];
      readonly hindrance: Hindrance;
    }
  | {
      readonly kind: "pods-parted";
      readonly nodeChange: NodeRemoval | NodeUpdate;
      readonly claim: ObjectRef;
      readonly workloads: readonly ObjectRef[];
    }
  // The API server
  | { readonly kind: "invalid"; readonly subject: KubeObject; readonly path: Path; readonly fieldError: FieldError }
  | {
      readonly kind: "quota";
      readonly pvc: ClaimInstance;
      readonly quota: Quota;
      readonly resource: string;
      readonly requested: bigint;
      readonly used: bigint;
      readonly limit: Quantity;
    }
  | {
      readonly kind: "limit-range";
      readonly pvc: ClaimInstance;
      readonly range: LimitRange;
      readonly bound: "minimum" | "maximum";
      readonly limit: Quantity;
    }
  | {
      readonly kind: "namespace-missing";
      readonly subject: KubeObject;
      readonly creator?: Resource;
      readonly remover?: Resource;
    }
  | {
      readonly kind: "already-exists";
      readonly subject: KubeObject;
      readonly change: Change;
      readonly other?: Change;
      /** The add-on or cluster whose change deletes the object, but perhaps or surely too late. */
      readonly freedBy?: { readonly resource: Resource; readonly isLater: boolean };
    }
  | {
      readonly kind: "cannot-grow";
      readonly claim: Claim;
      readonly from: Quantity;
      readonly why: "unbound" | "no-class" | "not-expandable" | "class-not-ordered";
      readonly storageClass?: StorageClass;
    }
  | {
      readonly kind: "immutable";
      readonly subject: KubeObject;
      readonly path: Path;
      readonly from?: string;
      readonly to?: string;
      readonly isCleared?: boolean;
    }
  | {
      readonly kind: "ignored-update";
      readonly subject: KubeObject;
      readonly path: Path;
      readonly what:
        | "template-size"
        | "reused-claims"
        | "reclaim-policy"
        | "allowed-topologies"
        | "driver-cannot-expand"
        | "operator";
      readonly from: string;
      readonly to: string;
      readonly claims: readonly string[];
    }
  | { readonly kind: "unsent-field"; readonly subject: KubeObject; readonly path: Path }
  | { readonly kind: "forced-update"; readonly claim: Claim; readonly change: Change }
  | { readonly kind: "size-rewritten"; readonly subject: KubeObject; readonly path: Path; readonly size: Quantity }
  // A cluster as it stands
  | AuditCause<ObjectRef>
  // Helm
  | ReleaseFault
  | ({ readonly kind: "release-name-in-use" } & ReleaseRef)
  // Terraform
  | {
      readonly kind: "deadlock";
      readonly waiter: Change;
      readonly needs?: Change;
      readonly path: readonly string[];
      readonly given?: ClassInfo;
      readonly isHidden?: boolean;
    }
  | {
      readonly kind: "concurrent-waits";
      readonly claims: readonly [Claim, ...Claim[]];
      /** The resource of each claim, and that of the pod which it waits for. */
      readonly pairs: readonly (readonly [claim: Resource, consumer: Resource])[];
      readonly parallelism: number;
    }
  | {
      readonly kind: "delete-blocked";
      readonly change: Change;
      readonly subject: KubeObject;
      readonly holders: readonly ObjectRef[];
      readonly holderIsUpdated: boolean;
      /** Creates the same object at another address. */
      readonly successor?: Resource;
    }
  | { readonly kind: "uninstall-blocked"; readonly uninstall: Uninstall; readonly claims: readonly ObjectRef[] }
  | { readonly kind: "on-delete-wait"; readonly workload: Workload }
  // Data
  | {
      readonly kind: "data-loss";
      readonly removal: Removal;
      readonly claims: readonly ObjectRef[];
      readonly reclaim: Reclaim;
      readonly accepted: boolean;
      /** Something shows that the data may be safe. Otherwise the finding is an error, certain or not. */
      readonly mayBeSafe: boolean;
      /** One for each claim. */
      readonly acceptances: readonly Acceptance[];
    }
  | { readonly kind: "destroy"; readonly claims: readonly ObjectRef[]; readonly stranded: readonly ObjectRef[] }
  | {
      readonly kind: "volume-retained";
      readonly removal: Removal;
      readonly claims: readonly ObjectRef[];
      readonly volume?: Name;
      readonly startsEmpty: boolean;
      /** A workload that used the claims, and runs without their data after the apply. */
      readonly goesOn?: Workload;
    }
  | {
      readonly kind: "claims-left-behind";
      readonly user: Workload;
      readonly change: Change;
      readonly parting: Parting;
      readonly claims: readonly ClaimInstance[];
      /** A claim template made them. */
      readonly isOfTemplate: boolean;
      /** The claims that the workload uses in their place. */
      readonly successors: readonly ClaimInstance[];
      readonly isExpendable: boolean;
    }
  | {
      readonly kind: "fate-unknown";
      readonly resource: Resource;
      readonly reason: string;
      readonly advice: Sentence;
      /** Those that the input shows. */
      readonly claims: readonly ObjectRef[];
    };

export type CauseOf<K extends Cause["kind"]> = Extract<Cause, { readonly kind: K }>;

/** A problem that does not depend on how the simulation goes. */
export function problemOf(
  cause: Cause,
  { certain = true, doubts = [], affected = [] }: Partial<Pick<Problem, "certain" | "doubts" | "affected">> = {},
): Problem {
  return { cause, certain, doubts, preexisting: false, affected };
}

export function refOf(object: KubeObject | ClaimInstance): ObjectRef {
  const kind = "claim" in object ? "PersistentVolumeClaim" : apiKindOf(object);
  return {
    kind,
    namespace: object.namespace,
    name: object.name,
    resource: ("claim" in object ? object.claim : object).resource,
  };
}

export function instanceOf(claim: Claim): ClaimInstance {
  return { namespace: claim.namespace, name: claim.name, claim };
}

export function templateInstances(maker: Workload, ordinal: number): ClaimInstance[] {
  return knownItems(maker.claimTemplates).map((claim) => ({
    namespace: maker.namespace,
    name: templateClaimName(claim, maker, ordinal),
    claim,
    maker,
  }));
}
