// Ties the plan's managed clusters to the snapshots, and says what the apply does to their nodes and drivers.
import type { CloudCluster } from "../../model/cloud";
import { type Doubt, doubtAt } from "../../model/doubt";
import { ZONE } from "../../model/labels";
import {
  driverDisruptions,
  type DriverRemoval,
  type NodeChanges,
  showsVolumesInUse,
  VOLUMES_NOT_SEEN,
} from "../../model/node-changes";
import { isNodePlugin } from "../../model/node-plugin";
import type { Node } from "../../model/objects";
import { type Path, removes, type Resource } from "../../model/resource";
import type { Change, World } from "../../model/world";
import { NONE } from "../../util/collections";
import type { PoolService } from "./cloud";
import { changesOfPools, isDisruptive, nodesOf, type PoolPair, withNodes } from "./pool-changes";
import type { PoolSecrets } from "./sensitive-pools";

export interface PlannedCluster {
  readonly cloud: CloudCluster;
  readonly name?: string;
  readonly service?: PoolService;
  readonly pools: readonly PoolPair[];
  readonly secrets: readonly PoolSecrets[];
  readonly removedDrivers: readonly DriverRemoval[];
  /** False for a node that shows that it is another cluster's. */
  readonly mayOwn: (node: Node) => boolean;
}

/** What is given of the cluster behind one provider configuration. */
interface Seen extends Pick<World, "live" | "closed" | "changes"> {
  /** The kubeconfig context of its snapshot. */
  readonly context?: string;
}

export type Tie = Pick<World, "cloud" | "nodeChanges">;

/** For each of `worlds`, its managed cluster and the changes to it. What no snapshot shows goes into `notChecked`. */
export function tieClusters(clusters: readonly PlannedCluster[], worlds: readonly Seen[], notChecked: Doubt[]): Tie[] {
  const withoutSnapshot = new Set(clusters);
  const ties = worlds.map((world): Tie => {
    const nodes = world.live.filter((object) => object.kind === "Node");
    const candidates = clusters.length === 1 && worlds.length === 1 ? clusters : bestMatches(clusters, nodes, world);
    const cloud = candidates.length === 1 ? candidates[0]?.cloud : undefined;
    if (showsVolumesInUse(world)) notChecked.push(...candidates.flatMap(sensitiveSettings));
    // A node plugin that moves may need a label or a pool that is only added.
    const cluster =
      candidates.find((candidate) => disruptions(candidate).length > 0) ??
      (cloud && world.changes.some(updatesNodePlugin) ? candidates[0] : undefined);
    if (!cluster || !showsVolumesInUse(world)) return { cloud };
    withoutSnapshot.delete(cluster);
    notChecked.push(...poolsWithoutNodes(cluster, nodes));
    const assumption = cloud
      ? undefined
      : `the snapshot is of cluster \`${cluster.name}\`, whose pools are like another's`;
    return { cloud, nodeChanges: nodeChangesOf(cluster, nodes, assumption) };
  });
  for (const cluster of withoutSnapshot)
    for (const { address } of disruptions(cluster)) notChecked.push(doubtAt(VOLUMES_NOT_SEEN, address));
  const untied = clusters.filter(({ cloud }) => isRemoved(cloud) && !ties.some((tie) => tie.cloud === cloud));
  return ties.map((tie, index) =>
    index === 0 && untied.length > 0
      ? { ...tie, nodeChanges: { ...tie.nodeChanges, otherRemovedClusters: untied.map(({ cloud }) => cloud) } }
      : tie,
  );
}

const updatesNodePlugin = ({ action, before }: Change): boolean => action !== "keep" && isNodePlugin(before);

export const isRemoved = ({ resource }: CloudCluster): boolean => resource !== undefined && removes(resource.action);

/** The resources that may take nodes or drivers away. A cluster that goes as a whole is told of as that. */
function disruptions({ cloud, service, pools, removedDrivers }: PlannedCluster): Resource[] {
  if (isRemoved(cloud)) return NONE;
  return [
    ...pools.flatMap((pair) => (service && isDisruptive(pair, service) && pair.before?.resource) || []),
    ...driverDisruptions(removedDrivers, cloud.nodePlugins).flatMap(({ resource }) => resource ?? []),
  ];
}

function nodeChangesOf(
  { service, pools, removedDrivers }: PlannedCluster,
  nodes: readonly Node[],
  assumption?: string,
): NodeChanges {
  const {
    removed = NONE,
    updated = NONE,
    added,
  } = service ? changesOfPools(withNodes(pools, service, nodes), service) : {};
  const assuming = <T>(changes: readonly T[]): readonly T[] =>
    assumption ? changes.map((change) => ({ ...change, assumption })) : changes;
  return { removed: assuming(removed), updated: assuming(updated), added, removedDrivers: assuming(removedDrivers) };
}

function poolsWithoutNodes({ service, pools }: PlannedCluster, nodes: readonly Node[]): Doubt[] {
  return pools.flatMap((pair) => {
    const { before } = pair;
    const isMissing = service && before && before.size !== 0 && !before.autoscales && isDisruptive(pair, service);
    return isMissing && nodesOf(before, service, nodes).length === 0
      ? {
          message: "the snapshot has no node of a pool that the plan changes, so it may be of another cluster",
          address: before.resource.address,
        }
      : [];
  });
}

/** A finding would print them. */
function sensitiveSettings({ service, pools }: PlannedCluster): Doubt[] {
  return pools.flatMap(({ before, after }) => {
    if (!after || !service) return NONE;
    const { labels, taints, machineType } = service.attributes;
    const isSensitive = (path: Path): boolean => after.values.at(...path).holdsSensitive;
    const changes = (path: Path): boolean => after.values.at(...path).differsFrom(before?.values.at(...path));
    const { address } = after.resource;
    if ([...labels, ...taints].filter(isSensitive).some(changes))
      return {
        message: "a node pool's new labels or taints are sensitive, so they are taken to keep no pod away",
        address,
      };
    return labels.some(isSensitive) && machineType.some(changes)
      ? { message: "a node pool's labels are sensitive, so its new machine type is taken to keep no pod away", address }
      : NONE;
  });
}

/** The clusters whose pools account for the most nodes. Where several do, the context's name may tell. */
function bestMatches(
  clusters: readonly PlannedCluster[],
  nodes: readonly Node[],
  { context = "" }: Seen,
): PlannedCluster[] {
  const scores = clusters.map((cluster) => scoreOf(cluster, nodes));
  const best = Math.max(...scores);
  const matches = clusters.filter((_, index) => best > 0 && scores[index] === best);
  const named = matches.filter(
    ({ name }) =>
      name &&
      context
        .toLowerCase()
        .split(/[/_:@.]/)
        .includes(name),
  );
  return named.length > 0 ? named : matches;
}

/** A node counts once for its pool's name, and once more if it is as the pool makes them. */
function scoreOf({ service, pools, mayOwn }: PlannedCluster, nodes: readonly Node[]): number {
  let score = 0;
  for (const { before } of pools)
    for (const node of before && service ? nodesOf(before, service, nodes).filter(mayOwn) : NONE) {
      const isInZone = before?.zones?.includes(node.labels.get(ZONE) ?? "") ?? true;
      const hasLabels = [...(before?.labels ?? NONE)].every(
        ([key, value]) => (node.labels.get(key) ?? value) === value,
      );
      score += isInZone && hasLabels ? 2 : 1;
    }
  return score;
}
