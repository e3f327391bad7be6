import type { Doubt } from "../../model/doubt";
import type { DriverRemoval, NodeChanges } from "../../model/node-changes";
import { type Claim, type Key, keyOf, type Volume } from "../../model/objects";
import type { Resource } from "../../model/resource";
import type { Pod, Workload } from "../../model/workload";
import { distinct, groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { Nodes } from "../cluster/nodes";
import { DOUBTS, doubtsOf } from "../doubts";
import type { NodeEffects } from "../fates/fate";
import { instanceOf, type Problem, problemOf, refOf } from "../problem";
import { ownReason, toleratesAll } from "../simulate/node-filters";
import {
  admits,
  type Displaced,
  displacedClaims,
  displacedPods,
  displacedWorkloads,
  driverOfClaim,
  isEvicted,
  isRunning,
  lastingClaim,
  topologyOfClaim,
} from "./displaced";
import { barePods, lostHostPaths, partedPods } from "./evictions";
import { behindLostReplicas, heldBackPods } from "./held-back";
import { LiveSets } from "./live-sets";
import { DataFinder } from "./lost-data";
import { LostPlugin } from "./lost-plugins";
import { NodesAfter } from "./nodes-after";
import { workloadsOf } from "./references";
import { Placement, type Stranding } from "./stranding";

export interface NodePrediction extends NodeEffects {
  /** Why claims are stranded. Those of the data that is lost come with the fates. */
  readonly problems: readonly Problem[];
  readonly notChecked: readonly Doubt[];
  /** The evicted pods and the plan's workloads that may never run again, with whether that is certain. */
  readonly stuck: ReadonlyMap<Pod | Workload, boolean>;
}

const UNKNOWN_ZONES =
  "the plan does not show the zones of a node pool, and a volume needs a node in its own; read the pool's subnets with `aws_subnet` data sources";

type Affected = NodeEffects["affected"][number];

/** What changes of nodes and drivers do to the claims and pods of the snapshot, whoever manages them. */
export function predictNodeChanges(cluster: Cluster, nodes: Nodes, changes: NodeChanges): NodePrediction {
  return new Impact(cluster, new NodesAfter(cluster, nodes, changes), changes).predict();
}

class Impact {
  private readonly lost = new Map<Key, NodeEffects["lost"][number]>();
  private readonly affected = new Map<Key, Affected>();
  private readonly problems: Problem[] = [];
  private readonly notChecked: Doubt[] = [];
  private readonly stuck = new Map<Pod | Workload, boolean>();
  private readonly sets: LiveSets;
  private readonly plugins: readonly LostPlugin[];
  private readonly removedDrivers: readonly DriverRemoval[];

  constructor(
    private readonly cluster: Cluster,
    private readonly after: NodesAfter,
    { removedDrivers = NONE, nodePlugins = NONE }: NodeChanges,
  ) {
    this.sets = new LiveSets(cluster);
    this.plugins = nodePlugins.map((plugin) => new LostPlugin(cluster, after, plugin));
    this.removedDrivers = removedDrivers;
  }

  predict(): NodePrediction {
    const { cluster, after, problems, notChecked, stuck } = this;
    const finder = new DataFinder(cluster, after);
    const claims: Claim[] = [];
    for (const key of cluster.inventory.claims.keys()) {
      const claim = lastingClaim(cluster, key);
      const volume = cluster.inventory.volumes.named(claim?.volumeName)?.live;
      if (!claim || !volume) continue;
      this.findLoss(finder, claim, volume);
      if (!this.lost.has(key)) claims.push(claim);
    }
    const ofEvictedPods = after.removals.size + after.updates.size > 0 ? this.reschedule() : NONE;
    const ofStayingNodes = this.plugins.flatMap((plugin) => plugin.fromStayingNodes());
    const removals = [...this.removedDrivers, ...ofEvictedPods, ...ofStayingNodes];
    if (removals.length > 0)
      for (const [removal, group] of groupBy(claims, (claim) => this.firstNeededBy(claim, removals)))
        if (removal) this.loseDriver(removal, group);
    const released = this.releaseTerminating(finder);
    return {
      lost: [...this.lost.values()],
      released,
      affected: [...this.affected.values()],
      problems,
      notChecked,
      stuck,
    };
  }

  /** Only the pods that have a node hold a claim that is Terminating, finished ones too. No new pod can mount it. */
  private releaseTerminating(finder: DataFinder): NodeEffects["released"] {
    const { claims, volumes, livePods } = this.cluster.inventory;
    return [...claims.values()].flatMap(({ live: claim }) => {
      const volume = claim?.terminating ? volumes.named(claim.volumeName)?.live : undefined;
      if (!claim || !volume) return NONE;
      this.findLoss(finder, claim, volume);
      const holders = livePods.mounting(keyOf(claim)).filter(({ spec }) => spec.nodeName);
      const evicted = holders.filter((pod) => isEvicted(pod, this.after));
      const pods = evicted.filter(isRunning);
      const isStillHeld = evicted.length < holders.length;
      const node = (isStillHeld ? pods : evicted)[0]?.spec.nodeName;
      const change = node && !this.lost.has(keyOf(claim)) ? this.after.changeOf(node) : undefined;
      for (const pod of pods) this.markStuck(pod, true);
      return change
        ? { pvc: instanceOf(claim), removal: { how: "evicted", resource: change.resource, isStillHeld } as const }
        : NONE;
    });
  }

  private findLoss(finder: DataFinder, claim: Claim, volume: Volume): void {
    const loss = finder.lossOf(claim, volume);
    if (!loss) return;
    const { certain, ...data } = loss;
    const removal = { how: "node", resource: data.removal.resource, data } as const;
    const isInEmptyDir = data.server !== undefined && data.server.claim === undefined;
    const mayStay = "reason" in data.removal && data.removal.areDeallocated && !isInEmptyDir;
    const doubts = [...doubtsOf(data.removal), ...(mayStay ? [DOUBTS.notOnOsDisk] : NONE)];
    this.lost.set(keyOf(claim), { pvc: instanceOf(claim), removal, certain: certain && doubts.length === 0, doubts });
    for (const pod of this.podsOf(claim)) this.markStuck(pod, certain && doubts.length === 0);
  }

  private firstNeededBy(claim: Claim, removals: readonly DriverRemoval[]): DriverRemoval | undefined {
    const name = driverOfClaim(this.cluster, keyOf(claim));
    return removals.find(
      (removal) =>
        removal.driver === name && (!removal.nodePlugin?.nodes || this.podsWithout(removal, claim).length > 0),
    );
  }

  /** The claim's pods on the nodes that lose the driver. */
  private podsWithout({ nodePlugin }: DriverRemoval, claim: Claim): Pod[] {
    const { nodes, evicted } = nodePlugin ?? {};
    return this.podsOf(claim).filter(
      (pod) => evicted?.includes(pod) ?? nodes?.includes(pod.spec.nodeName ?? "") ?? true,
    );
  }

  /** Returns the drivers that are missing where the evicted pods go. */
  private reschedule(): DriverRemoval[] {
    const { cluster, after, sets } = this;
    const pods = displacedPods(cluster, after, sets);
    const all = [...pods, ...displacedWorkloads(cluster, after, pods), ...displacedClaims(cluster, after)];
    // The loss of its data is all that needs saying of a pod that is tied to its node.
    const isLost = (key: Key): boolean => this.isLostWithItsNode(key);
    const byLoss = groupBy(all, ({ mounts }) => mounts.some(({ key }) => isLost(key)));
    const displaced = byLoss.get(false) ?? NONE;
    const tied = (byLoss.get(true) ?? NONE).flatMap(({ pod, isEvicted }) => (isEvicted && pod) || NONE);
    this.problems.push(...behindLostReplicas(after, sets, tied, isLost));
    for (const each of all) for (const claim of this.claimsOf(each)) this.setFate(claim, "kept", each.change.resource);
    const placement = new Placement(cluster, after, displaced);
    const stranded = placement.stranded();
    const byChange = groupBy(
      stranded.filter(({ displaced }) => !displaced.hadNoNode),
      ({ displaced: { change } }) => change,
    );
    for (const ofChange of byChange.values())
      for (const group of groupBy(ofChange, ({ reason, wayBack }) => `${reason} ${wayBack}`).values())
        this.strand(group);
    for (const { pool } of placement.unverified)
      this.notChecked.push({ message: UNKNOWN_ZONES, address: pool.resource.address });
    const unplaced = new Set(stranded.map((each) => each.displaced));
    const placed = displaced.filter((each) => !unplaced.has(each));
    this.problems.push(
      ...barePods(placed),
      ...heldBackPods(cluster, after, sets, placed, [...unplaced]),
      ...lostHostPaths(cluster, after),
    );
    for (const parting of partedPods(cluster, placed, placement)) {
      this.problems.push(parting.problem);
      for (const pod of parting.pods) this.markStuck(pod, false);
    }
    return this.plugins.flatMap((plugin) => plugin.ofEvictedPods(placed, placement));
  }

  private isLostWithItsNode(key: Key): boolean {
    const loss = this.lost.get(key);
    if (loss?.removal.how !== "node") return false;
    const { replicas, server } = loss.removal.data;
    return loss.certain || !(replicas ?? server);
  }

  /** One problem for all that one change keeps off the nodes in one way. */
  private strand(group: readonly Stranding[]): void {
    const example =
      group.find(({ displaced }) => displaced.isEvicted) ??
      group.find(({ displaced }) => displaced.workload) ??
      group.find(({ displaced }) => displaced.pod) ??
      group[0];
    if (!example) return;
    const { displaced, reason, host, wayBack } = example;
    const { change, spec } = displaced;
    const doubts = [...doubtsOf(change), ...(reason === "disk-type" ? [DOUBTS.machine] : NONE)];
    // Where the cloud picks the nodes that go, only their number is certain.
    const certain = !wayBack && (!("count" in change) || change.count === undefined || reason === "anti-affinity");
    const claims = distinct(group.flatMap((each) => this.strandedClaimsOf(each)));
    const pods = group.flatMap((each) => each.displaced.pod ?? []);
    const isSure = certain && doubts.length === 0;
    for (const claim of claims) this.setFate(claim, isSure ? "stranded" : "unknown", change.resource);
    for (const { displaced: each } of group) if (each.pod && each.isEvicted) this.markStuck(each.pod, isSure);
    const written = group.flatMap((each) => each.displaced.workload ?? []);
    for (const workload of written) this.markStuck(workload, isSure);
    const topologies = claims.map((claim) => topologyOfClaim(this.cluster, keyOf(claim)));
    const named = new Set(claims.map(keyOf));
    const later = new Map(pods.flatMap((pod) => this.sets.claimsBehind(pod)).map((claim) => [keyOf(claim), claim]));
    const behind = [...later].flatMap(([key, claim]) => (named.has(key) ? NONE : claim));
    const cause = {
      kind: "stranded",
      holdsBackReplicas: behind.length > 0,
      nodeChange: change,
      claims: claims.map(refOf),
      workloads: [...workloadsOf(pods), ...written.map(refOf)],
      when: displaced.isEvicted ? "evicted" : displaced.workload ? "rollout" : displaced.pod ? "restart" : "next-pod",
      reason,
      wayBack,
      spec,
      untolerated: host ? host.taints.filter((taint) => !toleratesAll(spec, [taint])) : NONE,
      reach: distinct(topologies).flatMap(
        ({ affinity, zoneLabels }) => affinity ?? (zoneLabels.length > 0 ? [zoneLabels] : NONE),
      ),
    } as const;
    this.problems.push({
      ...problemOf(cause, { certain, doubts, affected: [...cause.claims, ...cause.workloads, ...behind] }),
      hasNoEscape: group.some(({ hasNoEscape, displaced: { isEvicted: now } }) => hasNoEscape && now) || undefined,
    });
  }

  private loseDriver(removal: DriverRemoval, claims: readonly Claim[]): void {
    const pods = claims.flatMap((claim) => this.podsWithout(removal, claim));
    const evicted = pods.filter((pod) => isEvicted(pod, this.after));
    const doubts = doubtsOf(removal);
    for (const claim of claims) this.setFate(claim, doubts.length > 0 ? "unknown" : "stranded", removal.resource);
    for (const pod of evicted) this.markStuck(pod, doubts.length === 0);
    const refs = claims.map(refOf);
    const cause = {
      kind: "driver-removed",
      driverRemoval: removal,
      claims: refs,
      evicted: workloadsOf(evicted),
    } as const;
    this.problems.push(problemOf(cause, { doubts, affected: [...refs, ...workloadsOf(pods)] }));
  }

  private setFate(claim: Claim, fate: Affected["fate"], resource: Resource | undefined): void {
    const key = keyOf(claim);
    if (!this.lost.has(key) && this.affected.get(key)?.fate !== "stranded")
      this.affected.set(key, { pvc: instanceOf(claim), fate, resource });
  }

  private markStuck(pod: Pod | Workload, certain: boolean): void {
    this.stuck.set(pod, certain || (this.stuck.get(pod) ?? false));
  }

  private podsOf(claim: Claim): Pod[] {
    return this.cluster.inventory.livePods.mounting(keyOf(claim)).filter(isRunning);
  }

  /** A pod's share is not stranded for being mounted beside a disk that is out of reach. */
  private strandedClaimsOf({ displaced, host }: Stranding): Claim[] {
    const claims = this.claimsOf(displaced);
    const isForPod = !host || ownReason(displaced.spec, host) !== undefined;
    const outOfReach = isForPod
      ? NONE
      : claims.filter((claim) => !admits(topologyOfClaim(this.cluster, keyOf(claim)), host));
    return outOfReach.length > 0 ? outOfReach : claims;
  }

  private claimsOf({ mounts }: Displaced): Claim[] {
    return mounts.flatMap(({ key }) => this.cluster.inventory.claims.get(key)?.current ?? []);
  }
}
