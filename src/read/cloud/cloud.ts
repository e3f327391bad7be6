import type { PlatformName, ShippedClass } from "../../catalog/platforms";
import type { CloudCluster, CloudDisk, FargateSelector, NodePool, AddOnWithoutCredentials } from "../../model/cloud";
import type { Doubt } from "../../model/doubt";
import type { Labels } from "../../model/labels";
import type { ChangeSource } from "../../model/change-source";
import type { PoolAttributes } from "../../model/node-changes";
import type { Path, Resource } from "../../model/resource";
import type { Tracer } from "../../terraform/origins";
import type { PodSpec } from "../../model/workload";
import type { PlanEntry } from "../../terraform/plan-entry";
import type { Evaluator } from "../../terraform/values/evaluator";
import type { Value } from "../../terraform/values/value";

/** All that is particular to one cloud. */
export interface Cloud {
  readonly service?: ClusterService;
  /** By resource type. The data source of the same name is read alike. */
  readonly disks: Readonly<Record<string, DiskType>>;
}

/** What the configuration says of an argument beside its planned value. */
export type Expressions = Pick<Evaluator, "written"> & Pick<Tracer, "mentionedBy">;

export interface CloudPlan extends Expressions {
  /** Resources and data sources, those that are being deleted included. */
  readonly ofType: (type: string) => readonly PlanEntry[];
  /** The resources that exist after the apply. */
  readonly lasting: readonly PlanEntry[];
  readonly notChecked: Doubt[];
  /** Whether the apply gives an attribute of the resource another value. */
  readonly changes: (resource: Resource, attribute: string) => boolean;
}

export interface ClusterService {
  readonly clusterType: string;
  /** The types of pools and add-ons, each with the attribute that names its cluster. */
  readonly memberTypes: Readonly<Record<string, string>>;
  readonly describe: (parts: ClusterParts, plan: CloudPlan) => ClusterFacts;
  readonly pools?: PoolService;
}

/** How a cloud's node pools show on their nodes, and what an update does to those. */
export interface PoolService {
  /** The node labels that hold the pool's name. */
  readonly nameLabels: readonly string[];
  readonly nameAttribute: string;
  readonly attributes: { readonly [Property in keyof PoolAttributes]-?: readonly Path[] };
  /** The resource type, and its attribute, from which a pool has its zones. */
  readonly zonesFrom?: readonly [type: string, attribute: string];
  /** Whether an update that Terraform plans in place makes every node anew. */
  readonly recreation: (before: ManagedPool, after: ManagedPool) => Recreation | undefined;
}

export interface Recreation extends ChangeSource {
  readonly reason: "replaced" | "upgraded";
}

/** A pool's settings, before or after the apply. */
export interface ManagedPool extends NodePool {
  /** Where in the resource its `values` are. */
  readonly block: Path;
  readonly values: Value;
  readonly name?: string;
  readonly isNameSensitive?: boolean;
  readonly hasNamePrefix?: boolean;
  /** Those of `labels` that the configuration sets. */
  readonly ownLabels?: Labels;
  /** It has user data, which can set other labels, and the apply leaves that the `same` or not. */
  readonly userData?: "same" | "changed";
  readonly isTemplateChanged?: boolean;
  readonly subnets?: readonly string[];
  /** AKS's zones without their region, which only the cluster's resource has. */
  readonly zoneNumbers?: readonly string[];
  /** Given where it is not the pool's own resource that sets its zones. */
  readonly zonesSource?: Pick<ChangeSource, "resource" | "path">;
  /** Given where another resource, or a setting of the whole cluster, makes its nodes anew. */
  readonly recreatedBy?: Recreation;
  /** Absent when unknown, or when the cloud's autoscaler decides. */
  readonly size?: number;
  readonly maxSize?: number;
  readonly isSizePerZone?: boolean;
  /** Scaling down stops its nodes, and does not delete them. */
  readonly deallocates?: boolean;
}

export interface ClusterParts {
  /** The resource or else the data source. Absent when the plan has only members. */
  readonly cluster?: PlanEntry;
  /** Empty without `cluster`. */
  readonly values: Value;
  /** Those that exist after the apply. */
  readonly members: readonly PlanEntry[];
}

export interface ClusterFacts {
  readonly platform: PlatformName;
  readonly pools?: readonly ManagedPool[];
  readonly autoscales?: boolean;
  readonly addOns?: readonly AddOn[];
  /** The platform's own, and the settings that turn them off. */
  readonly removedDrivers?: readonly { readonly driver: string; readonly path: Path }[];
  /** A label by which a node tells its cluster. */
  readonly nodeMarker?: { readonly label: string; readonly value: string };
  readonly deletesDisk?: CloudCluster["deletesDisk"];
  readonly fargate?: readonly FargateSelector[];
  readonly addOnsWithoutCredentials?: readonly AddOnWithoutCredentials[];
}

export interface AddOn {
  readonly driver: string;
  readonly classes?: readonly ShippedClass[];
  /** What turns it on, if not a setting of the cluster. */
  readonly resource?: Resource;
  /** The cluster's setting that does. */
  readonly path?: Path;
  /** Deleting its resource leaves it running. */
  readonly isPreserved?: boolean;
  /** Its DaemonSets, with the attribute that places each. */
  readonly nodePlugins?: readonly { readonly name: string; readonly pod: PodSpec; readonly path: Path }[];
}

export interface DiskType {
  /** Recognises the handles that name a disk with these values. */
  readonly matcher: (disk: Value, plan: CloudPlan) => (handle: string) => boolean;
  readonly driver?: string;
  readonly zones?: (disk: Value) => readonly string[] | undefined;
  readonly mountTargets?: (disk: PlanEntry, plan: CloudPlan) => Pick<CloudDisk, "mountZones" | "assumption">;
  /** Whether the provider keeps the data when Terraform deletes a disk with these values. */
  readonly survives?: (disk: Value) => boolean;
}
