// A snapshot lists Deployments and StatefulSets at most. Every other workload is known by its pods alone.
import { NO_LABELS } from "../../model/labels";
import { identityOf, type Key, keyOfRef } from "../../model/objects";
import { knownItems } from "../../model/unknown";
import { hasStorage, mountedClaims, type Pod, type Workload, type WorkloadKind } from "../../model/workload";
import { getOrMake, groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { controllerOf, mountKey } from "../cluster/live-pods";
import { type ObjectRef, refOf } from "../problem";

/** A workload with storage, and its pods that are not being deleted. */
export interface LiveWorkload {
  readonly key: Key;
  readonly ref: ObjectRef;
  readonly listed?: Workload;
  readonly pods: Pod[];
}

const TEMPLATED = ["spec", "template", "spec"];
const POD_PATHS: Readonly<Record<WorkloadKind, readonly string[]>> = {
  Pod: ["spec"],
  Deployment: TEMPLATED,
  StatefulSet: TEMPLATED,
  DaemonSet: TEMPLATED,
  ReplicaSet: TEMPLATED,
  ReplicationController: TEMPLATED,
  Job: TEMPLATED,
  CronJob: ["spec", "jobTemplate", ...TEMPLATED],
};

/** Where a kind has its pods' spec. Nothing, for an operator's own kind. */
export function podPathOf(kind: string): readonly string[] | undefined {
  return Object.hasOwn(POD_PATHS, kind) ? POD_PATHS[kind as WorkloadKind] : undefined;
}

export function liveWorkloads(cluster: Cluster): Map<Key, LiveWorkload> {
  const workloads = new Map<Key, LiveWorkload>();
  for (const listed of cluster.isClosed("Pod") ? cluster.world.liveWorkloads : NONE) {
    if ((listed.apiKind !== "Deployment" && listed.apiKind !== "StatefulSet") || !hasStorage(listed)) continue;
    const key = identityOf(listed);
    workloads.set(key, { key, ref: refOf(listed), listed, pods: [] });
  }
  for (const pod of cluster.inventory.pods) {
    if (pod.spec.volumes.length === 0 || pod.phase === "Terminating") continue;
    const ref = controllerOf(pod);
    const key = keyOfRef(ref);
    getOrMake(workloads, key, () => ({ key, ref, pods: [] })).pods.push(pod);
  }
  return workloads;
}

export function mountsOfPod({ spec, namespace, name }: Pod): Key[] {
  return knownItems(spec.volumes).map((volume) => mountKey(volume, namespace, name));
}

/** The claims and inline disks that its pods mount, or that its next pod will. */
export function claimsOf({ listed, pods }: LiveWorkload): Key[] {
  return [...pods.flatMap(mountsOfPod), ...(listed ? mountedClaims(listed) : NONE)];
}

/** The workload as the model follows it. A paused Deployment's controller does no more than an unknown one. */
export function modelOf({ ref, listed, pods }: LiveWorkload): Workload {
  if (listed) return listed.paused ? { ...listed, keepsItsPods: true, strategy: { type: "OnDelete" } } : listed;
  const { spec } = pods.find(({ phase }) => phase === "Pending") ?? (pods[0] as Pod);
  const path = podPathOf(ref.kind);
  const active = pods.filter(({ phase }) => phase === "Pending" || phase === "Running");
  const revisions = groupBy(active, ({ owners }) => owners[0]?.name);
  return {
    kind: "Workload",
    apiKind: path ? (ref.kind as WorkloadKind) : "ReplicaSet",
    operated: path ? undefined : { kind: ref.kind, of: ref.kind, expands: false, paths: new Map() },
    namespace: ref.namespace,
    name: ref.name,
    annotations: NO_LABELS,
    owners: NONE,
    keepsItsPods: true,
    replicas: Math.max(0, ...Array.from(revisions.values(), ({ length }) => length)),
    paused: false,
    pod: { ...spec, path: path ?? NONE },
    strategy: { type: "OnDelete" },
    claimTemplates: NONE,
    firstOrdinal: 0,
    podManagementPolicy: "OrderedReady",
    whenDeleted: "Retain",
    whenScaled: "Retain",
  };
}
