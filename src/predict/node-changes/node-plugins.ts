// The kubelet mounts a driver's volumes only on a node where the driver's DaemonSet has a pod.
import type { DriverRemoval } from "../../model/node-changes";
import type { NodePlugin } from "../../model/node-plugin";
import { known } from "../../model/unknown";
import type { PodSpec, Workload } from "../../model/workload";
import { distinct, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { type Entry, finalOf, isCreated } from "../cluster/inventory";
import type { NodeInfo } from "../cluster/node-info";
import { ownReason } from "../simulate/node-filters";

/** The DaemonSet controller has its pods tolerate a node's conditions. */
const CONDITION_TAINT = "node.kubernetes.io/";

export interface PlannedPlugins {
  readonly removed: readonly DriverRemoval[];
  readonly lasting: readonly NodePlugin[];
}

/** The node plugins among the plan's objects: those that the apply deletes, and the others. */
export function plannedPlugins(cluster: Cluster): PlannedPlugins {
  const entries = [...cluster.inventory.workloads.values()];
  const fates = entries.flatMap((entry) => {
    if (!entry.current?.pluginFolders) return NONE;
    const [driver, ...others] = driversOf(cluster, entry.current, "before");
    const isClear = driver !== undefined && others.length === 0 && !comesUnseen(cluster, driver);
    return isClear ? (fateOf(cluster, driver, entry, entries) ?? NONE) : NONE;
  });
  return {
    removed: fates.flatMap((fate) => ("before" in fate ? NONE : fate)),
    lasting: fates.flatMap((fate) => ("before" in fate ? fate : NONE)),
  };
}

function fateOf(
  cluster: Cluster,
  driver: string,
  entry: Entry<Workload>,
  entries: readonly Entry<Workload>[],
): DriverRemoval | NodePlugin | undefined {
  const { inventory } = cluster;
  const [old, change] = [entry.current, entry.remover ?? entry.writer];
  if (!old) return undefined;
  const remaining = entries.flatMap((each) => {
    const plugin = finalOf(each);
    return plugin && mayServe(cluster, plugin, driver, old) ? { plugin, each } : NONE;
  });
  const nodes = [...inventory.nodes.values()].flatMap(({ live }) => live ?? NONE);
  const pods = inventory.livePods.ownedBy(old);
  const hosts = pods.length > 0 ? new Set(pods.map(({ spec }) => spec.nodeName)) : undefined;
  const served = nodes.filter((node) => ranOn({ before: old.pod, hosts }, node));
  if (nodes.length > 0 && served.length === 0) return undefined;
  const source = {
    driver,
    resource: change?.resource,
    assumption: hosts ? undefined : change?.delivery.assumptionBefore,
  };
  // One that is new or updated may be meant for nodes that are yet to come.
  const isIdle = ({ plugin, each }: (typeof remaining)[number]): boolean =>
    each !== entry && !isCreated(each) && each.current !== undefined && !nodes.some((node) => runsOn(plugin.pod, node));
  // The driver's other nodes have it from a DaemonSet that the plan need not show.
  const hasOthers = nodes.some(
    (node) => !served.includes(node) && inventory.csiNodes.named(node.name)?.live?.drivers.has(driver),
  );
  if (nodes.length > 0 && !hasOthers && remaining.every(isIdle)) return { ...source, nodePlugin: { name: old.name } };
  return { ...source, name: old.name, before: old.pod, after: remaining.map(({ plugin }) => plugin.pod), hosts };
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

export function ranOn(
  { before, hosts }: Pick<NodePlugin, "before" | "hosts">,
  node: Pick<NodeInfo, "name" | "labels" | "taints">,
): boolean {
  return runsOn(before, node) && (hosts?.has(node.name) ?? true);
}

export function runsOn(pod: PodSpec, { labels, taints }: Pick<NodeInfo, "labels" | "taints">): boolean {
  return !ownReason(pod, { labels, taints: taints.filter(({ key }) => !key.startsWith(CONDITION_TAINT)) });
}
