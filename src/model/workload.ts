import type { NodeTerms, Selector, StringMap } from "./labels";
import { type Key, keyIn, type Meta, type NamespacedName } from "./meta";
import type { Path } from "./resource";
import type { Claim, FieldPaths, VolumeSource } from "./storage";
import { joinNames, type Knowable, known, knownItems, type Name, show } from "./unknown";

export type WorkloadKind =
  "Pod" | "Deployment" | "StatefulSet" | "DaemonSet" | "Job" | "CronJob" | "ReplicationController" | "ReplicaSet";

/** On a StatefulSet's pod, it names the version of the template that the pod was made from. */
export const REVISION_LABEL = "controller-revision-hash";

export interface Toleration {
  readonly key: string;
  readonly operator: string;
  readonly value: string;
  readonly effect: string;
}

/** A required pod affinity or anti-affinity term. */
export interface PodTerm {
  readonly selector: Selector;
  readonly topologyKey: string;
  /** Absent when the term looks at every namespace. */
  readonly namespaces?: readonly Name[];
}

/** A topology spread constraint with `DoNotSchedule`. */
export interface Spread extends PodTerm {
  readonly maxSkew: number;
  readonly minDomains: number;
  readonly honorsTaints: boolean;
  readonly honorsAffinity: boolean;
}

export type PodVolume = { readonly name: Name; readonly path: Path } & (
  | { readonly type: "claim"; readonly claimName: Name; readonly readOnly?: boolean }
  | { readonly type: "ephemeral"; readonly template: Claim }
  | { readonly type: "disk"; readonly source: VolumeSource }
);

/** One of a container's `volumeMounts` or `volumeDevices`. */
export interface VolumeUse {
  readonly name: string;
  readonly as: "volumeMounts" | "volumeDevices";
  readonly containers: "containers" | "initContainers";
  readonly container: number;
  readonly index: number;
  /** The container's `runAsUser`, or else the pod's. Absent where the image decides. */
  readonly user?: Name;
  /** It is read-only, or may be. */
  readonly readOnly: boolean;
}

export function pathOfUse({ path }: PodSpec, { containers, container, as, index }: VolumeUse): Path {
  return [...path, containers, container, as, index];
}

export interface PodSpec {
  /** Where the spec sits in its resource. */
  readonly path: Path;
  readonly labels: StringMap;
  readonly nodeName?: Name;
  /** Its own `hostPath` volumes, where they may hold data. */
  readonly dataPaths?: readonly string[];
  readonly schedulerName?: Name;
  readonly nodeSelector: Selector;
  readonly nodeAffinity?: NodeTerms;
  readonly tolerations: readonly Knowable<Toleration>[];
  readonly affinity: readonly Knowable<PodTerm>[];
  readonly antiAffinity: readonly Knowable<PodTerm>[];
  readonly spread: readonly Knowable<Spread>[];
  readonly fsGroup?: Name;
  readonly hostPorts: readonly string[];
  /** A container mounts a volume that neither the pod nor a claim template has. */
  readonly strayMount?: VolumeUse;
  /** How its containers use its volumes. */
  readonly uses: readonly VolumeUse[];
  /** There may be more, which are unknown until apply. */
  readonly hasUnknownUses: boolean;
  /** Only those that hold data. */
  readonly volumes: readonly Knowable<PodVolume>[];
}

export type Strategy =
  | { readonly type: "Recreate" | "OnDelete" }
  | {
      readonly type: "RollingUpdate";
      readonly maxSurge: string;
      readonly maxUnavailable: string;
      readonly partition: number;
    };

/** Whatever makes pods, a declared bare pod included. */
export interface Workload extends Meta {
  readonly kind: "Workload";
  readonly apiKind: WorkloadKind;
  /** Set for the replicas of an operator's resource, which are followed as a StatefulSet's. */
  readonly operated?: {
    /** What owns the pods, and the resource's own kind. */
    readonly kind: string;
    readonly of: string;
    /** A larger size reaches the claims that exist. */
    readonly expands: boolean;
    /** As the resource is deleted, it ceases to own the claims that the operator does not delete. */
    readonly releasesClaims?: boolean;
    readonly paths: FieldPaths;
    /** What stands for each replica in its claims' names, where that is not its ordinal. */
    readonly ids?: readonly string[];
    /** Why the operator deletes the StatefulSet in an update of its resource. */
    readonly deletedFor?: "set-removed" | "template-changed";
  };
  /** Set for a DaemonSet that registers a plugin with the kubelet: the folders that it mounts under `plugins`. */
  readonly pluginFolders?: readonly string[];
  /** Its controller is not known or is paused, so it is taken to make and delete no pod. */
  readonly keepsItsPods?: boolean;
  readonly replicas: Knowable<number>;
  /** A paused Deployment rolls out at a time that the plan does not say. */
  readonly paused: Knowable<boolean>;
  readonly pod: PodSpec;
  readonly strategy: Knowable<Strategy>;
  /** The rest matters to a StatefulSet only. */
  readonly claimTemplates: readonly Knowable<Claim>[];
  readonly selector?: Selector;
  readonly serviceName?: Name;
  /** Names the version of its template, where the cluster shows it. */
  readonly updateRevision?: string;
  readonly firstOrdinal: Knowable<number>;
  readonly podManagementPolicy: Knowable<string>;
  /** The claims' retention policy. */
  readonly whenDeleted: Knowable<string>;
  readonly whenScaled: Knowable<string>;
}

/** A pod that a snapshot shows. */
export interface Pod extends Meta {
  readonly kind: "Pod";
  readonly spec: PodSpec;
  readonly phase: string;
  readonly created: string;
}

/** One pod stands for an unknown number of them. */
export function replicaCount({ replicas }: Workload): number {
  return known(replicas) ?? 1;
}

export function firstOrdinalOf({ firstOrdinal }: Workload): number {
  return known(firstOrdinal) ?? 0;
}

export function ordinalsOf(set: Workload, limit: number): number[] {
  const ordinals: number[] = [];
  const count = Math.min(replicaCount(set), limit);
  for (let index = 0; index < count; index++) ordinals.push(firstOrdinalOf(set) + index);
  return ordinals;
}

export function hasOrdinal(set: Workload, ordinal: number): boolean {
  return ordinal >= firstOrdinalOf(set) && ordinal < firstOrdinalOf(set) + replicaCount(set);
}

export function templateClaimName(template: Claim, set: Workload, ordinal: number): Name {
  const id = set.operated?.ids?.[ordinal - firstOrdinalOf(set)] ?? String(ordinal);
  return template.operated?.affixes.join(id) ?? joinNames(joinNames(template.name, set.name), id);
}

/** Whether one of the set's templates could make a claim of this name. */
export function couldMakeClaim(set: Workload, { namespace, name }: NamespacedName): boolean {
  return (
    set.namespace === namespace &&
    knownItems(set.claimTemplates).some((template) =>
      show(name).startsWith(template.operated?.affixes[0] ?? `${show(joinNames(template.name, set.name))}-`),
    )
  );
}

export function hasStorage({ pod, claimTemplates }: Workload): boolean {
  return pod.volumes.length > 0 || claimTemplates.length > 0;
}

/** The templates that its claims are made from: a StatefulSet's, and those of ephemeral volumes. */
export function templatesOf({ claimTemplates, pod }: Workload): readonly Claim[] {
  let templates = knownItems(claimTemplates);
  for (const volume of knownItems(pod.volumes))
    if (volume.type === "ephemeral") templates = [...templates, volume.template];
  return templates;
}

/** The claims that its pods mount by name. */
export function mountedClaims({ namespace, pod }: Workload): Key[] {
  const keys: Key[] = [];
  for (const volume of knownItems(pod.volumes))
    if (volume.type === "claim") keys.push(keyIn(namespace, volume.claimName));
  return keys;
}
