import { doubtAt } from "../../model/doubt";
import { type DriverRemoval, showsVolumesInUse, VOLUMES_NOT_SEEN } from "../../model/node-changes";
import { known } from "../../model/unknown";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { isCreated } from "../cluster/inventory";
import type { Nodes } from "../cluster/nodes";
import { DOUBTS } from "../doubts";
import { removedCluster } from "../fates/cluster-removal";
import { type NodePrediction, predictNodeChanges } from ".";
import { removedNodePlugins } from "./node-plugins";

const NO_EFFECTS: NodePrediction = { lost: NONE, affected: NONE, problems: NONE, notChecked: NONE, stuck: new Map() };

/** What the plan's own changes of nodes and drivers do. */
export function predictPlannedNodeChanges(cluster: Cluster, nodes: Nodes): NodePrediction {
  if (removedCluster(cluster)) return NO_EFFECTS;
  const changes = { ...cluster.world.nodeChanges, removedDrivers: removedDrivers(cluster) };
  if (!changes.removed?.length && !changes.updated?.length && changes.removedDrivers.length === 0) return NO_EFFECTS;
  if (showsVolumesInUse(cluster.world)) return predictNodeChanges(cluster, nodes, changes);
  return {
    ...NO_EFFECTS,
    notChecked: changes.removedDrivers.map(({ resource }) => doubtAt(VOLUMES_NOT_SEEN, resource?.address)),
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
  const [supplier] = world.withUnknownObjects;
  const assumption = supplier && DOUBTS.maySupply(supplier).assumption;
  const whole = removals.filter(
    ({ driver }, index) => !isInstalled(driver) && removals.findIndex((other) => other.driver === driver) === index,
  );
  const hasPlugin = world.changes.some(({ before }) => before?.kind === "Workload" && before.pluginFolders);
  const plugins = hasPlugin ? removedNodePlugins(cluster) : NONE;
  return [...whole, ...plugins.filter(({ driver }) => !whole.some((other) => other.driver === driver))].map(
    (removal) => ({ ...removal, assumption: removal.assumption ?? assumption }),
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
