import type { Labels, Requirement } from "./labels";
import type { NodePlugin } from "./node-plugin";
import type { StorageClass, Taint, VolumeSource } from "./objects";
import type { Resource } from "./resource";

export interface NodePool {
  readonly resource: Resource;
  /** Values of the zone label. Absent when the plan does not say. */
  readonly zones?: readonly string[];
  /** What `zones` rests on, where the pool only mentions its subnets. */
  readonly zonesAssumption?: string;
  /** What the plan sets, and what the platform is known to add. Absent when unknown until apply. */
  readonly labels?: Labels;
  /** Of a pool that picks other labels' values for each node, as Karpenter's do: those that it may pick. */
  readonly requirements?: readonly Requirement[];
  readonly taints: readonly Taint[];
  readonly autoscales: boolean;
  /** Whether its machines are in availability zones, and take Ultra disks. Absent when that is not known. */
  readonly isZonal?: boolean;
  readonly hasUltraSsd?: boolean;
}

/** The pods that go to Fargate. A `*` or a `?` in either part is a wildcard. */
export interface FargateSelector {
  readonly resource: Resource;
  readonly namespace: string;
  readonly labels: Labels;
}

/** An add-on whose controller has no role of its own, and cannot use the nodes'. */
export interface AddOnWithoutCredentials {
  readonly resource: Resource;
  readonly driver: string;
  readonly nodeRole: "unreachable" | "lacks-policy";
  /** Given where a node group only mentions its role or its launch template. */
  readonly assumption?: string;
}

/** A managed cluster, as far as the plan creates or holds it. */
export interface CloudCluster {
  /** Absent when the plan has only pools or add-ons, or reads the cluster through a data source. */
  readonly resource?: Resource;
  /** A name from the platform catalog. */
  readonly platform: string;
  /** Pools that exist after the apply and can have a node. */
  readonly pools: readonly NodePool[];
  /** Nodes of any shape can appear: Autopilot, Auto Mode, node auto-provisioning, Karpenter. */
  readonly autoscales: boolean;
  /** CSI drivers that add-ons or settings turn on, and those of the platform that they turn off. */
  readonly addedDrivers: readonly string[];
  readonly removedDrivers: readonly string[];
  readonly nodePlugins?: readonly NodePlugin[];
  readonly addedClasses: readonly StorageClass[];
  readonly fargate: readonly FargateSelector[];
  readonly addOnsWithoutCredentials: readonly AddOnWithoutCredentials[];
  /** Whether the cloud deletes a volume's disk along with the cluster. Given none, whether it does so as a rule. */
  readonly deletesDisk?: (source?: VolumeSource) => boolean;
}

/** A disk or file system that a PersistentVolume can point at. */
export interface CloudDisk {
  readonly resource: Resource;
  /** Whether a volume's handle, or its NFS server, names the disk as it is before the apply. */
  readonly wasNamedBy: (handle: string) => boolean;
  /** Likewise after the apply, by values that the plan already knows. */
  readonly isNamedBy: (handle: string) => boolean;
  /** Set where a bare name is a handle, which a volume of any other driver could have by chance. */
  readonly driver?: string;
  /** Values of the zone label from which it can be attached after the apply. Absent when any, or unknown. */
  readonly zones?: readonly string[];
  /** Of a file system: the zones that have a mount target. Absent unless the plan shows them all. */
  readonly mountZones?: readonly string[];
  /** Given where a mount target, or the volume that leads here, only mentions what it is taken to name. */
  readonly assumption?: string;
  /** Terraform keeps a final snapshot or abandons the disk, so the loss is not certain. */
  readonly backedUp: boolean;
}
