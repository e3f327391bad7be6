// What an eviction costs a pod, even where a node would take it.
import type { NodeRemoval, NodeUpdate } from "../../model/node-changes";
import type { Pod } from "../../model/workload";
import { distinct, groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { doubtsOf } from "../doubts";
import { type ObjectRef, type Problem, problemOf, refOf } from "../problem";
import { type Displaced, isRunning, lastingClaim } from "./displaced";
import type { NodesAfter } from "./nodes-after";
import { workloadsOf } from "./references";
import type { Placement } from "./stranding";

/** A DaemonSet's pod and a static pod end with their node, and a Job's pod with its run. */
const isTransient = ({ owners }: Pod): boolean =>
  owners.some(({ kind }) => ["DaemonSet", "Node", "Job"].includes(kind));

/** The directories that pods write to through a `hostPath` of their own, on nodes that go. */
export function lostHostPaths({ inventory }: Cluster, after: NodesAfter): Problem[] {
  const pods = inventory.pods.filter((pod) => pod.spec.dataPaths && isRunning(pod) && !isTransient(pod));
  const byRemoval = groupBy(pods, ({ spec }) => after.removals.get(spec.nodeName ?? ""));
  return [...byRemoval].flatMap(([removal, group]) => {
    if (!removal) return NONE;
    const paths = distinct(group.flatMap(({ spec }) => spec.dataPaths ?? NONE));
    const workloads = workloadsOf(group);
    return problemOf(
      { kind: "host-path-lost", removal, paths, workloads },
      { certain: false, doubts: doubtsOf(removal), affected: workloads },
    );
  });
}

/** The evicted pods that no controller makes again. */
export function barePods(placed: readonly Displaced[]): Problem[] {
  const bare = placed.filter(({ pod, isEvicted }) => isEvicted && pod?.owners.length === 0);
  return Array.from(
    groupBy(bare, ({ change }) => change),
    ([nodeChange, group]) => {
      const pods = workloadsOf(group.flatMap(({ pod }) => pod ?? NONE));
      return problemOf({ kind: "pod-not-recreated", nodeChange, pods }, { affected: pods });
    },
  );
}

export interface Parting {
  readonly problem: Problem;
  readonly pods: readonly Pod[];
}

/** Pods that share a volume on one node, which nothing keeps together once the scheduler places one of them anew. */
export function partedPods(cluster: Cluster, placed: readonly Displaced[], placement: Placement): Parting[] {
  const partings = new Map<unknown, Parting>();
  for (const displaced of placed) {
    if (!displaced.isEvicted || displaced.pod?.owners.length === 0) continue;
    for (const { key } of displaced.mounts) {
      const mounting = cluster.inventory.livePods.mounting(key);
      if (mounting.length < 2 || partings.has(key) || !placement.mayPart(displaced, key)) continue;
      const pods = mounting.filter(comesBack);
      const claim = lastingClaim(cluster, key);
      if (claim && pods.filter(({ spec }) => spec.affinity.length === 0).length > 1)
        partings.set(key, { pods, problem: partingOf(displaced.change, refOf(claim), pods) });
    }
  }
  return [...partings.values()];
}

function comesBack(pod: Pod): boolean {
  return isRunning(pod) && pod.owners.length > 0 && !isTransient(pod);
}

function partingOf(nodeChange: NodeRemoval | NodeUpdate, claim: ObjectRef, pods: readonly Pod[]): Problem {
  const workloads = workloadsOf(pods);
  return problemOf(
    { kind: "pods-parted", nodeChange, claim, workloads },
    { certain: false, doubts: doubtsOf(nodeChange), affected: [claim, ...workloads] },
  );
}
