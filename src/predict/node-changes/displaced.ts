import { NODE_NAME, oneOf, requirementsIn } from "../../model/labels";
import type { NodeRemoval, NodeUpdate } from "../../model/node-changes";
import { type Claim, type Key, keyOf, sourceOf } from "../../model/objects";
import { isUnknown, known, knownItems } from "../../model/unknown";
import { hasOrdinal, hasStorage, type Pod, type PodSpec, type Workload } from "../../model/workload";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { isAltered } from "../cluster/inventory";
import { ordinalOf } from "../cluster/live-pods";
import type { NodeInfo } from "../cluster/node-info";
import { affinityAdmits, ANYWHERE, type Topology, zoneLabelsAdmit } from "../cluster/topology";
import { ownReason, toleratesAll } from "../simulate/node-filters";
import { mountsOf } from "../simulate/pods";
import type { Mount } from "../simulate/run";
import type { LiveSets } from "./live-sets";
import type { NodesAfter } from "./nodes-after";

/** A pod with storage that needs another node, or a claim whose next pod will. */
export interface Displaced {
  /** Absent for a claim that no running pod mounts. */
  readonly pod?: Pod;
  /** In place of a pod: the workload that the plan creates or changes. */
  readonly workload?: Workload;
  /** Of the pod that takes its place. */
  readonly spec: PodSpec;
  readonly mounts: readonly Mount[];
  readonly from: NodeInfo;
  readonly change: NodeRemoval | NodeUpdate;
  /** Otherwise it needs a node only when it next starts. */
  readonly isEvicted: boolean;
  /** Its StatefulSet's newer template fits no node before the apply either. */
  readonly hadNoNode?: boolean;
}

const ANY_POD: PodSpec = {
  path: NONE,
  labels: new Map(),
  nodeSelector: NONE,
  tolerations: [{ key: "", operator: "Exists", value: "", effect: "" }],
  affinity: NONE,
  antiAffinity: NONE,
  spread: NONE,
  hostPorts: NONE,
  uses: NONE,
  hasUnknownUses: false,
  volumes: NONE,
};

export const isRunning = ({ phase }: Pod): boolean => phase === "Running";

export function admits(topology: Topology, { labels }: NodeInfo): boolean {
  return affinityAdmits(topology, labels) && zoneLabelsAdmit(topology, labels);
}

/** A generic ephemeral volume's claim is made anew with each pod. */
export function isEphemeral({ owners }: Claim): boolean {
  return owners.some(({ kind }) => kind === "Pod");
}

/** The node goes, or gets a `NoExecute` taint that the pod does not tolerate. */
export function isEvicted({ spec }: Pod, after: NodesAfter): boolean {
  const name = spec.nodeName ?? "";
  if (after.removals.has(name)) return true;
  const taints = after.updates.has(name) ? after.staying.get(name)?.taints : undefined;
  return (
    taints !== undefined &&
    !toleratesAll(
      spec,
      taints.filter(({ effect }) => effect === "NoExecute"),
    )
  );
}

/** The running pods with storage whose node goes, or would no longer take them. A DaemonSet's pods go with their nodes. */
export function displacedPods(cluster: Cluster, after: NodesAfter, sets: LiveSets): Displaced[] {
  const planned = plannedSpecs(cluster);
  return cluster.inventory.pods.flatMap((pod) => {
    const name = pod.spec.nodeName ?? "";
    const newer = planned.has(pod) ? undefined : sets.withNewerTemplate(pod);
    const own = (newer ?? after.changeOf(name)) && after.before.get(name);
    const template = newer ? withTolerationsOf(pod, specOf(newer)) : planned.has(pod) ? planned.get(pod) : pod.spec;
    if (!own || !template || !isRunning(pod) || pod.owners.some(({ kind }) => kind === "DaemonSet")) return NONE;
    const mounts = mountsOf(pod.spec, pod.namespace, pod.name).filter(
      ({ key, volume }) => volume.type === "disk" || (volume.type === "claim" && lastingClaim(cluster, key)),
    );
    const spec = { ...template, nodeName: undefined };
    if (mounts.length === 0 && !knownItems(spec.volumes).some(({ type }) => type === "ephemeral")) return NONE;
    const takes = (host: NodeInfo | undefined): boolean =>
      host !== undefined && !turnsDown(cluster, host, spec, mounts);
    const evicted = isEvicted(pod, after);
    if (!evicted && takes(after.staying.get(name))) return NONE;
    // A newer template may be meant for other nodes than the one that the pod is on.
    const from = evicted || takes(own) ? own : newer && after.changed.find(takes);
    const change = from && after.changeOf(from.name);
    const hadNoNode = newer && ![...after.before.values()].some(takes);
    return from && change ? { pod, spec, mounts, from, change, isEvicted: evicted, hadNoNode } : NONE;
  });
}

/** The workloads that the plan writes, and whose pods only a node that goes or changes would take. */
export function displacedWorkloads(cluster: Cluster, after: NodesAfter, pods: readonly Displaced[]): Displaced[] {
  const { workloads, livePods } = cluster.inventory;
  const followed = new Set(pods.map(({ pod }) => pod));
  return [...workloads.values()].flatMap((entry) => {
    const { planned: workload, current } = entry;
    if (!workload || !isAltered(entry) || !hasStorage(workload)) return NONE;
    if (workload.replicas === 0 || workload.apiKind === "DaemonSet") return NONE;
    if (current && livePods.ownedBy(current).some((pod) => followed.has(pod))) return NONE;
    // What its pods ask of other pods is judged with the rest of the plan.
    const spec = { ...specOf(workload), nodeName: undefined, affinity: NONE, antiAffinity: NONE, spread: NONE };
    const mounts = mountsOf(spec, workload.namespace, workload.name).filter(({ key }) => lastingClaim(cluster, key));
    const takes = (host: NodeInfo): boolean => !turnsDown(cluster, host, spec, mounts);
    const from = after.changed.find(takes);
    const change = from && after.changeOf(from.name);
    if (!from || !change || [...after.staying.values()].some(takes)) return NONE;
    return { workload, spec, mounts, from, change, isEvicted: false };
  });
}

function turnsDown(cluster: Cluster, host: NodeInfo, spec: PodSpec, mounts: readonly Mount[]): boolean {
  return ownReason(spec, host) !== undefined || mounts.some(({ key }) => !admits(topologyOfClaim(cluster, key), host));
}

/** The claims that no running pod mounts, and whose volume none of the nodes that stay can reach. */
export function displacedClaims(cluster: Cluster, after: NodesAfter): Displaced[] {
  const { claims, livePods } = cluster.inventory;
  const staying = [...after.staying.values()];
  const displaced: Displaced[] = [];
  for (const key of claims.keys()) {
    const claim = livePods.mounting(key).some(isRunning) ? undefined : lastingClaim(cluster, key);
    if (!claim) continue;
    const topology = topologyOfClaim(cluster, key);
    if (requirementsIn(topology.affinity).length + topology.zoneLabels.length === 0) continue;
    const from = after.changed.find((host) => admits(topology, host));
    const change = from && after.changeOf(from.name);
    if (!from || !change || staying.some((host) => admits(topology, host))) continue;
    const volume = { type: "claim", name: claim.name, claimName: claim.name, path: NONE } as const;
    const mounts = [{ key: keyOf(claim), name: claim.name, volume }];
    displaced.push({ spec: ANY_POD, mounts, from, change, isEvicted: false });
  }
  return displaced;
}

/** A bound claim that outlives its pods and the apply. */
export function lastingClaim({ inventory }: Cluster, key: Key): Claim | undefined {
  const entry = inventory.claims.get(key);
  const claim =
    entry?.live && !entry.remover && !inventory.namespaces.named(entry.namespace)?.remover ? entry.current : undefined;
  return claim?.phase === "Bound" && !claim.terminating && !isEphemeral(claim) ? claim : undefined;
}

export function topologyOfClaim(cluster: Cluster, key: Key): Topology {
  const volume = cluster.inventory.liveVolumeOf(key);
  return volume ? cluster.topologyOf(volume) : ANYWHERE;
}

export function driverOfClaim(cluster: Cluster, key: Key): string | undefined {
  const source = sourceOf(cluster.inventory.liveVolumeOf(key));
  return source && cluster.driverNameOf(source);
}

/** The pods whose workload says more than they do: the plan changes it or takes it away, or it names their node. */
function plannedSpecs({ inventory }: Cluster): Map<Pod, PodSpec | undefined> {
  const specs = new Map<Pod, PodSpec | undefined>();
  for (const entry of inventory.workloads.values()) {
    const { current, planned } = entry;
    if (!current || (!isAltered(entry) && !(planned && namedNode(planned)))) continue;
    for (const pod of inventory.livePods.ownedBy(current))
      specs.set(pod, planned && keepsPod(planned, pod) ? specOf(planned) : undefined);
  }
  return specs;
}

/** A bare pod's state has the node that the scheduler gave it. */
function namedNode({ apiKind, pod }: Workload): string | undefined {
  return apiKind === "Pod" ? undefined : known(pod.nodeName);
}

/** A pod that names its node can go to no other, and no `NoSchedule` taint stops it. */
function specOf(workload: Workload): PodSpec {
  const { pod } = workload;
  const name = namedNode(workload);
  if (!name) return pod;
  return {
    ...pod,
    nodeSelector: [...pod.nodeSelector, oneOf(NODE_NAME, [name])],
    tolerations: [...pod.tolerations, { key: "", operator: "Exists", value: "", effect: "NoSchedule" }],
  };
}

/** Admission adds tolerations that no template shows, as for a GPU, and would add them again. */
function withTolerationsOf({ spec }: Pod, template: PodSpec): PodSpec {
  return { ...template, tolerations: [...template.tolerations, ...spec.tolerations] };
}

function keepsPod(workload: Workload, pod: Pod): boolean {
  if (isUnknown(workload.replicas)) return true;
  return workload.apiKind === "StatefulSet" ? hasOrdinal(workload, ordinalOf(pod, workload)) : workload.replicas > 0;
}
