import { type NodeTerms, type Selector, type StringMap, valueIn } from "./labels";
import type { Meta, NamespacedName } from "./meta";
import type { Quantity } from "./quantity";
import type { Path } from "./resource";
import { type Knowable, known, type Name } from "./unknown";

export type AccessMode = "ReadWriteOnce" | "ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOncePod";

export type BindingMode = "Immediate" | "WaitForFirstConsumer";

export const CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";
export const DEFAULT_CLASS_ANNOTATION = "storageclass.kubernetes.io/is-default-class";
export const BETA_DEFAULT_CLASS_ANNOTATION = "storageclass.beta.kubernetes.io/is-default-class";
export const SELECTED_NODE_ANNOTATION = "volume.kubernetes.io/selected-node";
export const PROVISIONED_BY_ANNOTATION = "pv.kubernetes.io/provisioned-by";

export const REQUEST_PATH: Path = ["spec", "resources", "requests", "storage"];
export const CAPACITY_PATH: Path = ["spec", "capacity", "storage"];

/** By a field's dotted path in the API, its place in an operator's resource. */
export type FieldPaths = ReadonlyMap<string, Path>;

export interface Claim extends Meta {
  readonly kind: "PersistentVolumeClaim";
  /** Where the claim sits in its resource: empty, unless it is a template. */
  readonly path: Path;
  /** Set for a template that an operator fills in. */
  readonly operated?: {
    /** Its claims' names around the replica's id. The name alone, where it has one claim. */
    readonly affixes: readonly string[];
    /** Where its fields are written. */
    readonly paths: FieldPaths;
    /** When the operator deletes its claims. `whenRemoved`: the template is taken out of the resource. */
    readonly deleted: { readonly withSet: boolean; readonly onScaleDown: boolean; readonly whenRemoved: boolean };
  };
  /** What the API server receives. Unset takes the default class; `""` refuses it. */
  readonly className?: Name;
  /** The user wrote an empty class, directly or through a variable, and the provider dropped it. */
  readonly droppedEmptyClass?: "literal" | "indirect";
  readonly accessModes: Knowable<readonly string[]>;
  readonly volumeMode: Knowable<string>;
  readonly request?: Knowable<Quantity>;
  /** A size that the API refuses, kept so that the refusal can quote it. */
  readonly badSize?: string;
  readonly selector?: Selector;
  readonly volumeName?: Name;
  readonly attributesClass?: Name;
  readonly hasDataSource: Knowable<boolean>;
  readonly dataSource?: DataSource;
  /** Only a snapshot knows these. */
  readonly phase?: string;
  readonly capacity?: Quantity;
  readonly terminating: boolean;
}

export interface DataSource extends NamespacedName {
  readonly field: "dataSource" | "dataSourceRef";
  readonly group: Name;
  readonly kind: Name;
}

export interface VolumeSnapshot extends Meta {
  readonly kind: "VolumeSnapshot";
  readonly className?: Name;
  /** The claim that it is taken of. */
  readonly claimName?: Name;
  readonly isReady: boolean;
  readonly restoreSize?: Knowable<Quantity>;
}

export interface VolumeSnapshotClass extends Meta {
  readonly kind: "VolumeSnapshotClass";
  readonly driver?: Name;
}

export interface VolumeSource {
  /** The API's field: `csi`, `nfs`, `gcePersistentDisk`… */
  readonly type: string;
  readonly driver?: Name;
  /** What names the disk to its driver or cloud. */
  readonly handle?: Name;
  readonly attributes: StringMap;
  readonly readOnly: Knowable<boolean>;
  /** Which of a CSI volume's references to secrets are set, such as `nodeStageSecretRef`. */
  readonly secretRefs?: readonly string[];
  /** Of a host path: it must exist already, so someone has prepared it. */
  readonly mustExist?: boolean;
  /** The directory on the node, or on the NFS server. */
  readonly path?: string;
}

export interface ClaimRef extends NamespacedName {
  readonly uid?: string;
}

export interface Volume extends Meta {
  readonly kind: "PersistentVolume";
  readonly labels: StringMap;
  readonly className: Name;
  readonly accessModes: Knowable<readonly string[]>;
  readonly volumeMode: Knowable<string>;
  readonly capacity?: Knowable<Quantity>;
  readonly badSize?: string;
  readonly attributesClass?: Name;
  readonly claimRef?: Knowable<ClaimRef>;
  readonly reclaimPolicy: Knowable<string>;
  readonly affinity?: NodeTerms;
  readonly sources: readonly Knowable<VolumeSource>[];
  readonly phase?: string;
  readonly terminating: boolean;
}

export interface StorageClass extends Meta {
  readonly kind: "StorageClass";
  readonly provisioner: Knowable<string>;
  readonly parameters: StringMap;
  /** False where the catalog or a snapshot has only some. */
  readonly hasAllParameters?: boolean;
  readonly bindingMode: Knowable<string>;
  readonly reclaimPolicy: Knowable<string>;
  readonly expandable: Knowable<boolean>;
  readonly allowedTopologies?: NodeTerms;
  readonly isDefault: Knowable<boolean>;
  readonly created?: string;
  /** The name of the Helm chart that its labels say it comes from. */
  readonly chart?: string;
}

export interface VolumeAttributesClass extends Meta {
  readonly kind: "VolumeAttributesClass";
  readonly driver?: Name;
  readonly parameters: StringMap;
}

/** The class names a plugin that was once part of Kubernetes. */
export function isInTree({ provisioner }: StorageClass): boolean {
  return known(provisioner)?.startsWith("kubernetes.io/") ?? false;
}

/** A parameter that is set and known. */
export function parameterOf({ parameters }: StorageClass, name: string | undefined): string | undefined {
  return name === undefined ? undefined : known(valueIn(parameters, name));
}

/** The node that the claim is to be provisioned for, if that is set and known. */
export function selectedNodeOf({ annotations }: Claim): string | undefined {
  return known(valueIn(annotations, SELECTED_NODE_ANNOTATION));
}

/** The one source of a valid volume, if it is known. */
export function sourceOf(volume: Volume | undefined): VolumeSource | undefined {
  return known(volume?.sources[0]);
}

/** Whether the claim or volume is known to have this access mode. */
export function hasMode({ accessModes }: Claim | Volume, mode: AccessMode): boolean {
  return known(accessModes)?.includes(mode) ?? false;
}
