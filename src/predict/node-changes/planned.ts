import { doubtAt } from "../../model/doubt";
import type { ChangeSource } from "../../model/change-source";
import {
  driverDisruptions,
  type DriverRemoval,
  type NodeChanges,
  showsVolumesInUse,
  VOLUMES_NOT_SEEN,
} from "../../model/node-changes";
import { isNodePlugin } from "../../model/node-plugin";
import { known } from "../../model/unknown";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { isCreated } from "../cluster/inventory";
import type { Nodes } from "../cluster/nodes";
import { DOUBTS } from "../doubts";
import { removedCluster } from "../fates/cluster-removal";
import { type NodePrediction, predictNodeChanges } from ".";
import { plannedPlugins } from "./node-plugins";

const NO_EFFECTS: NodePrediction = { lost: NONE, affected: NONE, problems: NONE, notChecked: NONE, stuck: new Map() };

/** What the plan's own changes of nodes and drivers do. */
export function predictPlannedNodeChanges(cluster: Cluster, nodes: Nodes): NodePrediction {
  if (removedCluster(cluster)) return NO_EFFECTS;
  const changes = { ...cluster.world.nodeChanges, ...changesOfDrivers(cluster) };
  const sources = driverDisruptions(changes.removedDrivers, changes.nodePlugins);
  if (!changes.removed?.length && !changes.updated?.length && sources.length === 0) return NO_EFFECTS;
  if (showsVolumesInUse(cluster.world)) return predictNodeChanges(cluster, nodes, changes);
  return { ...NO_EFFECTS, notChecked: sources.map(({ resource }) => doubtAt(VOLUMES_NOT_SEEN, resource?.address)) };
}

function changesOfDrivers(cluster: Cluster): Required<Pick<NodeChanges, "removedDrivers" | "nodePlugins">> {
  const { world } = cluster;
  const whole = removedDrivers(cluster);
  const hasPlugin = world.changes.some(({ before }) => isNodePlugin(before));
  const { removed = NONE, lasting = NONE } = hasPlugin ? plannedPlugins(cluster) : {};
  const stays = ({ driver }: { driver: string }): boolean => !whole.some((other) => other.driver === driver);
  const [supplier] = world.withUnknownObjects;
  const assuming = <T extends ChangeSource>(source: T): T => ({
    ...source,
    assumption: source.assumption ?? (supplier && DOUBTS.maySupply(supplier).assumption),
  });
  return {
    removedDrivers: [...whole, ...removed.filter(stays)].map(assuming),
    nodePlugins: [...lasting, ...(world.cloud?.nodePlugins ?? NONE)].filter(stays).map(assuming),
  };
}

/** Those that the apply takes away, and does not install in another way. */
function removedDrivers(cluster: Cluster): DriverRemoval[] {
  const { world, inventory } = cluster;
  const removals = [...(world.nodeChanges?.removedDrivers ?? NONE), ...removedWithTheirObjects(cluster)];
  const isInstalled = (driver: string): boolean =>
    Boolean(world.cloud?.addedDrivers.includes(driver)) ||
    Boolean(world.nodeChanges?.installedDrivers?.includes(driver)) ||
    isCreatedAnew(driver);
  const isCreatedAnew = (driver: string): boolean => {
    const entry = inventory.drivers.named(driver);
    return entry !== undefined && isCreated(entry);
  };
  return removals.filter(
    ({ driver, rival }, index) =>
      (rival || !isInstalled(driver)) && removals.findIndex((other) => other.driver === driver) === index,
  );
}

/** A CSIDriver object only describes its driver, so it must go with a release, or beside the driver's DaemonSet. */
function removedWithTheirObjects({ inventory }: Cluster): DriverRemoval[] {
  const removesDaemonSet = (): boolean =>
    [...inventory.workloads.values()].some(
      ({ current, planned, remover }) => remover && !planned && current?.apiKind === "DaemonSet",
    );
  return [...inventory.drivers.values()].flatMap(({ name, remover, planned }) => {
    const driver = known(name);
    return driver && remover && !planned && (remover.delivery.sequence || removesDaemonSet())
      ? { driver, resource: remover.resource }
      : [];
  });
}
