import type { Labels, NodeTerms, Selector } from "./labels";
import type { Quantity } from "./quantity";
import type { Path, Resource } from "./resource";
import type { Pod, Workload } from "./workload";

export type AccessMode = "ReadWriteOnce" | "ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOncePod";

export type BindingMode = "Immediate" | "WaitForFirstConsumer";

export const CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";
export const DEFAULT_CLASS_ANNOTATION = "storageclass.kubernetes.io/is-default-class";
export const SELECTED_NODE_ANNOTATION = "volume.kubernetes.io/selected-node";
/** `"true"` on a claim, a class or a namespace: its data may be deleted without an alarm. */
export const DISPOSABLE_ANNOTATION = "pvc-preflight/disposable";

export const REQUEST_PATH: Path = ["spec", "resources", "requests", "storage"];
export const CAPACITY_PATH: Path = ["spec", "capacity", "storage"];

export interface Owner {
  readonly kind: string;
  readonly name: string;
  readonly uid?: string;
}

export interface Meta {
  /** Empty for a cluster-scoped object. */
  readonly namespace: string;
  readonly name: string;
  readonly labels: Labels;
  readonly annotations: Labels;
  readonly uid?: string;
  readonly owners: readonly Owner[];
  /** Fields unknown until apply. Each is read in the way that lets things work, and withholds the verdict. */
  readonly unknown: readonly string[];
  /** The Terraform resource that declares the object. Absent for what only the cluster has. */
  readonly resource?: Resource;
}

export interface Claim extends Meta {
  readonly kind: "PersistentVolumeClaim";
  /** Where the claim sits in its resource: empty, unless it is a template. */
  readonly path: Path;
  /** What the API server receives. Unset takes the default class; `""` refuses it. */
  readonly className?: string;
  /** The user wrote an empty class, directly or through a variable, and the provider dropped it. */
  readonly droppedEmptyClass?: "literal" | "indirect";
  readonly accessModes: readonly string[];
  readonly volumeMode: string;
  readonly request?: Quantity;
  /** A size that the API refuses, kept so that the refusal can quote it. */
  readonly badSize?: string;
  readonly selector?: Selector;
  readonly volumeName?: string;
  readonly attributesClass?: string;
  readonly hasDataSource: boolean;
  /** Only a snapshot knows these. */
  readonly phase?: string;
  readonly capacity?: Quantity;
  readonly terminating: boolean;
}

export interface VolumeSource {
  /** The API's field: `csi`, `nfs`, `gcePersistentDisk`… */
  readonly type: string;
  readonly driver?: string;
  /** What names the disk to its driver or cloud. */
  readonly handle?: string;
  readonly attributes: Labels;
  readonly readOnly: boolean;
}

export interface Volume extends Meta {
  readonly kind: "PersistentVolume";
  readonly className: string;
  readonly accessModes: readonly string[];
  readonly volumeMode: string;
  readonly capacity?: Quantity;
  readonly badSize?: string;
  readonly attributesClass?: string;
  readonly claimRef?: { readonly namespace: string; readonly name: string; readonly uid?: string };
  readonly reclaimPolicy: string;
  readonly affinity?: NodeTerms;
  readonly sources: readonly VolumeSource[];
  readonly phase?: string;
  readonly terminating: boolean;
}

export interface StorageClass extends Meta {
  readonly kind: "StorageClass";
  readonly provisioner: string;
  readonly parameters: Labels;
  readonly bindingMode: string;
  readonly reclaimPolicy: string;
  readonly expandable: boolean;
  readonly allowedTopologies?: NodeTerms;
  readonly isDefault: boolean;
  readonly created?: string;
}

export interface Taint {
  readonly key: string;
  readonly value: string;
  /** Kubernetes' spelling: `NoSchedule`, `PreferNoSchedule` or `NoExecute`. */
  readonly effect: string;
}

export interface Node extends Meta {
  readonly kind: "Node";
  readonly taints: readonly Taint[];
}

export interface CsiNode extends Meta {
  readonly kind: "CSINode";
  readonly drivers: ReadonlyMap<string, { readonly topologyKeys: readonly string[]; readonly limit?: number }>;
}

interface CsiDriver extends Meta {
  readonly kind: "CSIDriver";
  readonly attachRequired: boolean;
  readonly tracksCapacity: boolean;
}

export interface Quota extends Meta {
  readonly kind: "ResourceQuota";
  readonly hard: ReadonlyMap<string, Quantity>;
}

export interface LimitRange extends Meta {
  readonly kind: "LimitRange";
  readonly bounds: readonly { readonly min?: Quantity; readonly max?: Quantity }[];
}

export interface Namespace extends Meta {
  readonly kind: "Namespace";
}

/** Any other object. It matters only as a claim's owner. */
interface OtherObject extends Meta {
  readonly kind: "Other";
  readonly apiKind: string;
}

export type KubeObject =
  | Claim
  | Volume
  | StorageClass
  | Workload
  | Pod
  | Node
  | CsiNode
  | CsiDriver
  | Quota
  | LimitRange
  | Namespace
  | OtherObject;

export type Kind = KubeObject["kind"];
export type ObjectOf<K extends Kind> = Extract<KubeObject, { kind: K }>;

/** `namespace/name`, or the bare name of a cluster-scoped object. */
export function keyOf({ namespace, name }: { readonly namespace: string; readonly name: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** The kind as Kubernetes spells it. */
export function apiKindOf(object: KubeObject): string {
  return "apiKind" in object ? object.apiKind : object.kind;
}

/** Objects are the same when kind, namespace and name agree, whatever their Terraform addresses. */
export function identityOf(object: KubeObject): string {
  return `${apiKindOf(object)}/${keyOf(object)}`;
}

/** Stands for a value that only apply will know. Two references to one such value get equal placeholders. */
export function placeholderFor(address: string): string {
  return `(${address})`;
}

export function isPlaceholder(value: string): boolean {
  return value.includes("(");
}
