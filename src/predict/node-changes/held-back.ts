// Pods that run only because they started before something broke, and that an eviction would not bring back.
import { type Key, keyOf, keyOfRef } from "../../model/objects";
import { knownItems } from "../../model/unknown";
import type { Pod } from "../../model/workload";
import { distinct, groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { controllerOf, ordinalOf } from "../cluster/live-pods";
import { doubtsOf } from "../doubts";
import { type ObjectRef, type Problem, problemOf, refOf } from "../problem";
import { selects } from "../scenario/neighbours";
import { mountsOf } from "../simulate/pods";
import type { Mount } from "../simulate/run";
import type { Hindrance } from "./causes";
import { type Displaced, isEvicted, isRunning, lastingClaim, topologyOfClaim } from "./displaced";
import { type LiveSets, revisionOf } from "./live-sets";
import type { NodesAfter } from "./nodes-after";
import { workloadsOf } from "./references";

/** `placed` are the displaced pods that a node would take, and `unplaced` the others. */
export function heldBackPods(
  cluster: Cluster,
  after: NodesAfter,
  sets: LiveSets,
  placed: readonly Displaced[],
  unplaced: readonly Displaced[],
): Problem[] {
  const hindered = [...behindPendingReplicas(cluster, sets, placed), ...ofUnfitTemplates(unplaced)];
  return [
    ...hindered.flatMap(({ group, hindrance }) => {
      const claims = group.flatMap(({ mounts }) => mounts.flatMap(({ key }) => lastingClaim(cluster, key) ?? NONE));
      return problemsOf(
        after,
        group.flatMap(({ pod }) => pod ?? NONE),
        distinct(claims).map(refOf),
        hindrance,
      );
    }),
    ...onLostClaims(cluster, after),
  ];
}

interface Hindered {
  readonly group: readonly Displaced[];
  readonly hindrance: Hindrance;
}

function behindPendingReplicas(cluster: Cluster, sets: LiveSets, placed: readonly Displaced[]): Hindered[] {
  const { inventory } = cluster;
  const pending = inventory.pods.filter((pod) => pod.phase === "Pending" && pod.owners[0]?.kind === "StatefulSet");
  if (pending.length === 0) return NONE;
  const evicted = groupBy(placed, ({ pod, isEvicted }) => isEvicted && pod && controllerKeyOf(pod));
  return [...groupBy(pending, controllerKeyOf)].flatMap(([key, waiting]) => {
    const blocker = lowest(waiting);
    const inOrder = sets.isInOrder(blocker);
    const byReason = groupBy(evicted.get(key) ?? NONE, ({ pod }) => {
      if (pod && inOrder && ordinal(pod) > ordinal(blocker)) return "order";
      if (pod && pod.created <= blocker.created && revisionOf(pod) !== revisionOf(blocker)) return "rollout";
      return pod && mayTakePlaceOf(cluster, blocker, pod) ? "rival" : undefined;
    });
    return [...byReason].flatMap(([by, group]) => (by ? { group, hindrance: { by, name: blocker.name } } : NONE));
  });
}

/** The waiting pod may not run beside the other, and no volume ties it to another place. */
function mayTakePlaceOf(cluster: Cluster, waiting: Pod, other: Pod): boolean {
  const isTied = ({ key }: Mount): boolean => topologyOfClaim(cluster, key).affinity !== undefined;
  return (
    !waiting.spec.nodeName &&
    knownItems(waiting.spec.antiAffinity).some((term) => selects(term, other)) &&
    mountsOf(other.spec, other.namespace, other.name).some(isTied) &&
    !mountsOf(waiting.spec, waiting.namespace, waiting.name).some(isTied)
  );
}

function ofUnfitTemplates(unplaced: readonly Displaced[]): Hindered[] {
  const bySet = groupBy(unplaced, ({ pod, hadNoNode }) => hadNoNode && pod && controllerKeyOf(pod));
  return [...bySet].flatMap(([key, group]) => {
    const pod = key && group[0]?.pod;
    return pod ? { group, hindrance: { by: "template", name: controllerOf(pod).name } as const } : NONE;
  });
}

/** The later replicas of pods whose volume goes with their node. `isLost` tells the claims of which that is said. */
export function behindLostReplicas(
  after: NodesAfter,
  sets: LiveSets,
  pods: readonly Pod[],
  isLost: (key: Key) => boolean,
): Problem[] {
  return [...groupBy(pods, controllerKeyOf).values()].flatMap((replicas) => {
    const first = lowest(replicas);
    const claims = sets.claimsBehind(first).filter((claim) => !isLost(keyOf(claim)));
    return claims.length > 0 ? problemsOf(after, [first], claims, { by: "lost-replica", name: first.name }) : NONE;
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
const lowest = (pods: readonly Pod[]): Pod =>
  pods.reduce((first, pod) => (ordinal(pod) < ordinal(first) ? pod : first));
