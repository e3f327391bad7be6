// Some drivers keep a custom resource for each volume, and erase the volume when that is deleted.
import { USUAL_NAMESPACES } from "../../catalog/driver-charts";
import { annotatedRelease } from "../../model/objects";
import { removes } from "../../model/resource";
import type { Uninstall } from "../../model/storage-systems";
import { known } from "../../model/unknown";
import type { Change } from "../../model/world";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";

/** The deletions that take all of a driver's along. An uninstall that has a hook ends or fails before it comes to those. */
export function deletedRecords(cluster: Cluster, ofSystems: readonly Uninstall[]): Uninstall[] {
  const holders = cluster.world.changes.filter(
    ({ action, before, resource }) =>
      removes(action) &&
      !resource.deposed &&
      (before?.kind === "Namespace" || (before?.kind === "Other" && before.defines)),
  );
  if (holders.length === 0) return NONE;
  return cluster.drivers.flatMap(({ name: driver, volumeDefinition, volumesAreNamespaced }) => {
    if (!volumeDefinition || ofSystems.some((other) => other.driver === driver)) return NONE;
    const home = volumesAreNamespaced ? namespaceOf(cluster, driver) : undefined;
    const holds = ({ before }: Change): boolean =>
      before?.name === (before?.kind === "Other" ? volumeDefinition : home);
    const found = holders.filter(holds);
    const change = found.find(({ delivery }) => !delivery.assumptionBefore) ?? found[0];
    if (!change) return NONE;
    const recordsGoWith =
      change.before?.kind === "Namespace" && home
        ? ({ kind: "Namespace", name: home } as const)
        : ({ kind: "CustomResourceDefinition", name: volumeDefinition } as const);
    const { resource, delivery } = change;
    const assumption = delivery.assumptionBefore;
    return { system: driver, resource, driver, recordsGoWith, assumption, outcome: "erases" } as const;
  });
}

/** That of its node plugin, or of the release that brought it. */
function namespaceOf({ inventory, world }: Cluster, driver: string): string | undefined {
  const plugin = world.changes.find(
    ({ before }) => before?.kind === "Workload" && before.pluginFolders?.includes(driver),
  );
  const object = inventory.drivers.named(driver)?.current;
  return (
    known(plugin?.before?.namespace) ??
    known(object && annotatedRelease(object).namespace) ??
    (object?.resource && world.stateVersionOf(object.resource)?.namespace) ??
    USUAL_NAMESPACES.get(driver)
  );
}
