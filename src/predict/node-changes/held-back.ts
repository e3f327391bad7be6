// Pods that run only because they started before something broke, and that an eviction would not bring back.
import { valueIn } from "../../model/labels";
import { identityOf, type Key, keyOfRef } from "../../model/objects";
import type { Pod } from "../../model/workload";
import { distinct, groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { controllerOf, ordinalOf } from "../cluster/live-pods";
import { type ObjectRef, type Problem, problemOf, refOf } from "../problem";
import type { Hindrance } from "./causes";
import { type Displaced, isEvicted, isRunning, lastingClaim } from "./displaced";
import type { NodesAfter } from "./nodes-after";
import { doubtsOf, workloadsOf } from "./references";

/** @param placed The displaced pods that a node would take. */
export function heldBackPods(cluster: Cluster, after: NodesAfter, placed: readonly Displaced[]): Problem[] {
  return [...behindPendingReplicas(cluster, after, placed), ...onLostClaims(cluster, after)];
}

function behindPendingReplicas(cluster: Cluster, after: NodesAfter, placed: readonly Displaced[]): Problem[] {
  const pending = cluster.inventory.pods.filter(
    (pod) => pod.phase === "Pending" && pod.owners[0]?.kind === "StatefulSet",
  );
  if (pending.length === 0) return NONE;
  const evicted = groupBy(placed, ({ pod, isEvicted }) => isEvicted && pod && controllerKeyOf(pod));
  const listed = new Map(cluster.world.liveWorkloads.map((workload) => [identityOf(workload), workload]));
  return [...groupBy(pending, controllerKeyOf)].flatMap(([key, waiting]) => {
    const blocker = waiting.reduce((first, pod) => (ordinal(pod) < ordinal(first) ? pod : first));
    const inOrder =
      (cluster.inventory.workloads.get(key)?.planned ?? listed.get(key))?.podManagementPolicy !== "Parallel";
    const byReason = groupBy(evicted.get(key) ?? NONE, ({ pod }) => {
      if (pod && inOrder && ordinal(pod) > ordinal(blocker)) return "order";
      return pod && pod.created <= blocker.created && revisionOf(pod) !== revisionOf(blocker) ? "rollout" : undefined;
    });
    return [...byReason].flatMap(([by, group]) => {
      const claims = group.flatMap(({ mounts }) => mounts.flatMap(({ key }) => lastingClaim(cluster, key) ?? NONE));
      const pods = group.flatMap(({ pod }) => pod ?? NONE);
      return by ? problemsOf(after, pods, distinct(claims).map(refOf), { by, name: blocker.name }) : NONE;
    });
  });
}

function onLostClaims({ inventory }: Cluster, after: NodesAfter): Problem[] {
  const lost = [...inventory.claims.values()].filter(({ live }) => live?.phase === "Lost");
  return lost.flatMap(({ key, name, live }) => {
    const pods = inventory.livePods.mounting(key).filter((pod) => isRunning(pod) && isEvicted(pod, after));
    return live ? problemsOf(after, pods, [refOf(live)], { by: "lost-claim", name }) : NONE;
  });
}

function problemsOf(after: NodesAfter, pods: readonly Pod[], claims: ObjectRef[], hindrance: Hindrance): Problem[] {
  const nodeChange = after.changeOf(pods[0]?.spec.nodeName ?? "");
  if (!nodeChange) return NONE;
  const workloads = workloadsOf(pods);
  const facts = { certain: false, doubts: doubtsOf(nodeChange), affected: [...claims, ...workloads] };
  return [problemOf({ kind: "pods-held-back", nodeChange, workloads, hindrance }, facts)];
}

const controllerKeyOf = (pod: Pod): Key => keyOfRef(controllerOf(pod));
const ordinal = (pod: Pod): number => ordinalOf(pod, undefined);
const revisionOf = ({ spec }: Pod): unknown => valueIn(spec.labels, "controller-revision-hash");
