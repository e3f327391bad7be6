// The objects that a cloud deletes with a driver's add-on or setting. No change in the plan shows them.
import { goesWithDriver } from "../../catalog/add-on-objects";
import type { KubeObject } from "../../model/objects";
import type { Resource } from "../../model/resource";
import type { Cluster } from "../cluster/cluster";

interface AddOnRemoval {
  readonly resource: Resource;
  /** Against the resource that makes the object anew. */
  readonly timing: "before" | "after" | "either";
}

/** The removal that frees this object's name, if the apply has one. */
export function addOnRemovalOf(cluster: Cluster, subject: KubeObject, creator: Resource): AddOnRemoval | undefined {
  // A release has changes of its own, which tell what its uninstall keeps.
  const resource = cluster.world.nodeChanges?.removedDrivers?.find(
    (removal) => removal.resource?.carrier === "other" && goesWithDriver(subject, removal.driver),
  )?.resource;
  return resource && { resource, timing: timingOf(cluster, resource, creator) };
}

function timingOf(cluster: Cluster, removal: Resource, creator: Resource): AddOnRemoval["timing"] {
  const { order } = cluster.world;
  if (order.providerDependsOn(creator, removal) && removal.action !== "delete") return "before";
  const timing = cluster.timing(removal, creator);
  if (removal.action !== "delete") return timing;
  // A delete comes before the writes on either side of a dependency that the state records.
  const isRecorded =
    order.recordedDependencies(creator).has(removal.block) || order.recordedDependencies(removal).has(creator.block);
  return isRecorded || timing === "before" ? "before" : "either";
}
