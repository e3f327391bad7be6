import type { Labels, NodeTerms, Selector } from "./labels";
import type { Claim, Meta, VolumeSource } from "./objects";
import type { Path } from "./resource";

export type WorkloadKind =
  "Pod" | "Deployment" | "StatefulSet" | "DaemonSet" | "Job" | "CronJob" | "ReplicationController" | "ReplicaSet";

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
  readonly namespaces?: readonly string[];
}

/** A topology spread constraint with `DoNotSchedule`. */
export interface Spread extends PodTerm {
  readonly maxSkew: number;
  readonly minDomains: number;
  readonly honorsTaints: boolean;
  readonly honorsAffinity: boolean;
}

export type PodVolume = { readonly name: string; readonly path: Path } & (
  | { readonly type: "claim"; readonly claimName: string }
  | { readonly type: "ephemeral"; readonly template: Claim }
  | { readonly type: "disk"; readonly source: VolumeSource }
);

export interface PodSpec {
  /** Where the spec sits in its resource. */
  readonly path: Path;
  readonly labels: Labels;
  readonly nodeName?: string;
  readonly schedulerName?: string;
  readonly nodeSelector: Selector;
  readonly nodeAffinity?: NodeTerms;
  readonly tolerations: readonly Toleration[];
  readonly affinity: readonly PodTerm[];
  readonly antiAffinity: readonly PodTerm[];
  readonly spread: readonly Spread[];
  readonly hostPorts: readonly string[];
  /** A container mounts a volume that neither the pod nor a claim template has. */
  readonly strayMount?: { readonly name: string; readonly path: Path };
  /** Only those that hold data. */
  readonly volumes: readonly PodVolume[];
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
  readonly replicas: number;
  readonly pod: PodSpec;
  readonly strategy: Strategy;
  /** The rest matters to a StatefulSet only. */
  readonly claimTemplates: readonly Claim[];
  readonly firstOrdinal: number;
  readonly ordered: boolean;
  readonly deletesClaimsWhenDeleted: boolean;
  readonly deletesClaimsWhenScaled: boolean;
}

/** A pod that a snapshot shows. */
export interface Pod extends Meta {
  readonly kind: "Pod";
  readonly spec: PodSpec;
  readonly phase: string;
  readonly created: string;
}

export function ordinalsOf({ firstOrdinal, replicas }: Workload, limit: number): number[] {
  const ordinals: number[] = [];
  for (let index = 0; index < replicas && index < limit; index++) ordinals.push(firstOrdinal + index);
  return ordinals;
}

export function templateClaimName(template: Claim, set: Workload, ordinal: number): string {
  return `${template.name}-${set.name}-${ordinal}`;
}

/** Whether `namespace/name` is that of a claim which one of the set's templates could make. */
export function couldMakeClaim(set: Workload, key: string): boolean {
  return set.claimTemplates.some(({ name }) => key.startsWith(`${set.namespace}/${name}-${set.name}-`));
}

export function hasStorage({ pod, claimTemplates }: Workload): boolean {
  return pod.volumes.length > 0 || claimTemplates.length > 0;
}

/** The templates that its claims are made from: a StatefulSet's, and those of ephemeral volumes. */
export function templatesOf({ claimTemplates, pod }: Workload): readonly Claim[] {
  let templates = claimTemplates;
  for (const volume of pod.volumes) if (volume.type === "ephemeral") templates = [...templates, volume.template];
  return templates;
}
