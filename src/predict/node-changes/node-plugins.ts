// The kubelet mounts a driver's volumes only on a node where the driver's DaemonSet has a pod.
import type { DriverRemoval } from "../../model/node-changes";
import type { Node } from "../../model/objects";
import { known, serialize } from "../../model/unknown";
import type { Workload } from "../../model/workload";
import { distinct, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { type Entry, finalOf, isAltered, isCreated } from "../cluster/inventory";
import { ownReason } from "../simulate/node-filters";

/** The DaemonSet controller has its pods tolerate a node's conditions. */
const CONDITION_TAINT = "node.kubernetes.io/";

/** The drivers whose node plugin the apply deletes, or takes off some nodes. */
export function removedNodePlugins(cluster: Cluster): DriverRemoval[] {
  const entries = [...cluster.inventory.workloads.values()];
  return entries.flatMap((entry) => {
    if (!entry.current?.pluginFolders || !isAltered(entry)) return NONE;
    const [driver, ...others] = driversOf(cluster, entry.current, "before");
    const isClear = driver !== undefined && others.length === 0 && !comesUnseen(cluster, driver);
    return isClear ? (removalOf(cluster, driver, entry, entries) ?? NONE) : NONE;
  });
}

function removalOf(
  cluster: Cluster,
  driver: string,
  entry: Entry<Workload>,
  entries: readonly Entry<Workload>[],
): DriverRemoval | undefined {
  const { inventory, world } = cluster;
  const [old, change] = [entry.current, entry.remover ?? entry.writer];
  if (!old || !change) return undefined;
  const remaining = entries.flatMap((each) => {
    const plugin = finalOf(each);
    return plugin && mayServe(cluster, plugin, driver, old) ? { plugin, each } : NONE;
  });
  const updated = world.nodeChanges?.updated?.flatMap(({ nodes }) => nodes) ?? NONE;
  const isServed = (node: Node): boolean =>
    remaining.some(({ plugin }) => runsOn(plugin, updated.find(({ name }) => name === node.name) ?? node));
  const nodes = [...inventory.nodes.values()].flatMap(({ live }) => live ?? NONE);
  const hosts = new Set(inventory.livePods.ownedBy(old).map(({ spec }) => spec.nodeName));
  const served = nodes.filter((node) => runsOn(old, node) && (hosts.size === 0 || hosts.has(node.name)));
  if (nodes.length > 0 && served.length === 0) return undefined;
  const assumption = hosts.size === 0 ? change.delivery.assumptionBefore : undefined;
  const removal = { driver, resource: change.resource, assumption };
  // With no node in sight, another placement may leave out any of them.
  if (nodes.length === 0)
    return remaining.some(({ plugin }) => placementOf(plugin) === placementOf(old))
      ? undefined
      : { ...removal, nodePlugin: { name: old.name, nodes: NONE } };
  // One that is new or updated may be meant for nodes that are yet to come.
  const isIdle = ({ plugin, each }: (typeof remaining)[number]): boolean =>
    each !== entry && !isCreated(each) && each.current !== undefined && !nodes.some((node) => runsOn(plugin, node));
  // The driver's other nodes have it from a DaemonSet that the plan need not show.
  const hasOthers = nodes.some(
    (node) => !served.includes(node) && inventory.csiNodes.named(node.name)?.live?.drivers.has(driver),
  );
  if (!hasOthers && remaining.every(isIdle)) return { ...removal, nodePlugin: { name: old.name } };
  const going = new Set(world.nodeChanges?.removed?.flatMap((each) => each.nodes.map(({ name }) => name)));
  const left = served.filter((node) => !isServed(node) && !going.has(node.name)).map(({ name }) => name);
  return left.length > 0 ? { ...removal, nodePlugin: { name: old.name, nodes: left } } : undefined;
}

/** Its socket is usually in a folder of the driver's name. Otherwise the CSIDriver that comes with it tells. */
function driversOf({ inventory, world }: Cluster, plugin: Workload, side: "before" | "after"): readonly string[] {
  const isDriver = (name: string): boolean =>
    inventory.drivers.named(name) !== undefined ||
    [...inventory.csiNodes.values()].some(({ live }) => live?.drivers.has(name));
  const named = plugin.pluginFolders?.filter(isDriver) ?? NONE;
  if (named.length > 0) return named;
  return distinct(
    world.changes.flatMap(({ resource, [side]: object }) =>
      resource === plugin.resource && object?.kind === "CSIDriver" ? (known(object.name) ?? NONE) : NONE,
    ),
  );
}

/** Whether it could take the place of the driver's old node plugin. */
function mayServe(cluster: Cluster, plugin: Workload, driver: string, old: Workload): boolean {
  if (plugin.apiKind !== "DaemonSet") return false;
  const { pluginFolders } = plugin;
  // The same DaemonSet may reach the kubelet by another mount now, or by one that is unknown until apply.
  if (!pluginFolders) return plugin.resource === old.resource && (plugin.name === old.name || hasUnknownVolume(plugin));
  const drivers = driversOf(cluster, plugin, "after");
  if (drivers.length > 0) return drivers.includes(driver);
  return plugin.resource === old.resource || pluginFolders.some((folder) => old.pluginFolders?.includes(folder));
}

function hasUnknownVolume({ pod }: Workload): boolean {
  return pod.volumes.some((volume) => known(volume) === undefined);
}

/** An add-on, an operator or a chart that is not rendered brings the driver, with a DaemonSet that the plan does not show. */
function comesUnseen({ inventory, world }: Cluster, driver: string): boolean {
  const entry = inventory.drivers.named(driver);
  const isByController = entry && isCreated(entry) && entry.writer?.delivery.isByController;
  return Boolean(isByController) || Boolean(world.cloud?.addedDrivers.includes(driver));
}

function placementOf({ pod }: Workload): string {
  return serialize([pod.nodeSelector, pod.nodeAffinity, pod.tolerations]);
}

function runsOn({ pod }: Workload, { labels, taints }: Node): boolean {
  return !ownReason(pod, { labels, taints: taints.filter(({ key }) => !key.startsWith(CONDITION_TAINT)) });
}
