// What can be told from the objects alone, without following the apply.
import { findDriver } from "../../catalog/drivers";
import {
  knownEntries,
  NO_LABELS,
  type Requirement,
  requirementsIn,
  SUCCESSOR_LABELS,
  valueIn,
} from "../../model/labels";
import {
  hasMode,
  keyOf,
  type KubeObject,
  parameterOf,
  sourceOf,
  type StorageClass,
  type Volume,
} from "../../model/objects";
import { alters, creates, type Path } from "../../model/resource";
import { differ, isUnknown, known, show } from "../../model/unknown";
import { hasStorage, mountedClaims, type Workload } from "../../model/workload";
import type { Change } from "../../model/world";
import { addTo, NONE } from "../../util/collections";
import { errorsOfClass } from "../cluster/classes";
import type { Cluster } from "../cluster/cluster";
import { finalOf, isAltered } from "../cluster/inventory";
import { requirementsOf } from "../cluster/nodes";
import { doubtsOf } from "../doubts";
import { type Cause, type Problem, problemOf, refOf } from "../problem";
import { VolumeChanges } from "./resizes";
import { ignoredUpdate, reusedClaims, unsentField } from "./updates";

export function findWarnings(cluster: Cluster, isRefused: (change: Change) => boolean): Problem[] {
  const problems = [...sharedHandles(cluster), ...powerlessAddOns(cluster)];
  for (const fault of cluster.world.releaseFaults) problems.push(problemOf(fault));
  const volumeChanges = new VolumeChanges(cluster);
  const areNodesOpen = !cluster.isClosed("Node");
  for (const change of cluster.world.changes) {
    const { after, action } = change;
    if (!after || (action !== "update" && !creates(action)) || isRefused(change)) continue;
    const certain =
      action === "update" ? (ignoredUpdate(cluster, change) ?? unsentField(change)) : reusedClaims(change);
    if (certain) problems.push(problemOf(certain, { affected: [refOf(after)] }));
    const possible = areNodesOpen ? (oldZoneLabel(cluster, after) ?? unverifiedVolumeZone(cluster, after)) : undefined;
    if (possible) problems.push(problemOf(possible, { certain: false }));
    const invalid = after.kind === "StorageClass" && invalidParameter(cluster, after);
    if (invalid) problems.push(problemOf(invalid, { certain: false }));
    if (action === "update" && !certain) problems.push(...volumeChanges.problemsOf(change));
  }
  return problems;
}

/** A class that only pairs static volumes needs no parameter, so a missing one waits for a claim that it stops. */
function invalidParameter({ classes }: Cluster, storageClass: StorageClass): Cause | undefined {
  const { driver } = classes.named(storageClass.name);
  const error = driver && errorsOfClass(storageClass, driver).find(({ what }) => what !== "set");
  return error && { kind: "class-parameter", storageClass, error };
}

/** Only provisioning calls the cloud for a file system, while a disk cannot even be attached without. */
function powerlessAddOns({ world, inventory, classes, drivers }: Cluster): Problem[] {
  return (world.cloud?.addOnsWithoutCredentials ?? NONE).flatMap((addOn) => {
    const provisions = [...inventory.classes.values()].some(({ name }) => {
      const { driver, storageClass } = classes.named(name);
      return driver?.name === addOn.driver && known(storageClass?.parameters)?.size;
    });
    const isNeeded = provisions || findDriver(addOn.driver, drivers)?.attaches;
    return isNeeded && alters(addOn.resource.action)
      ? problemOf({ kind: "no-credentials", addOn }, { certain: false, doubts: doubtsOf(addOn) })
      : [];
  });
}

/** A node knows a volume only by driver and handle. Two with one source are harmless unless they attach. */
function sharedHandles(cluster: Cluster): Problem[] {
  if (![...cluster.inventory.volumes.values()].some(isAltered)) return NONE;
  const byHandle = new Map<string, { volume: Volume; isChanged: boolean }[]>();
  for (const entry of cluster.inventory.volumes.values()) {
    const volume = finalOf(entry);
    const { type, driver, handle } = sourceOf(volume) ?? {};
    if (volume && type === "csi" && handle && !isUnknown(handle) && volume.phase !== "Released")
      addTo(byHandle, `${show(driver ?? "")}^${handle}`, { volume, isChanged: isAltered(entry) });
  }
  return [...byHandle.values()].flatMap((twins) => {
    const changed = twins.length > 1 ? twins.findLast(({ isChanged }) => isChanged)?.volume : undefined;
    const source = sourceOf(changed);
    if (!changed || !source) return [];
    const isExclusive = cluster.driverOf(source)?.attaches && !source.readOnly && !hasMode(changed, "ReadOnlyMany");
    const differs = (other: Volume): boolean =>
      [...knownEntries(source.attributes)].some(([key, value]) =>
        differ(valueIn(sourceOf(other)?.attributes ?? NO_LABELS, key) ?? value, value),
      );
    const twin = twins.find(
      ({ volume }) =>
        volume !== changed && (isExclusive || differs(volume) || areMountedTogether(cluster, changed, volume)),
    )?.volume;
    return twin
      ? problemOf(
          { kind: "shared-handle", volume: changed, twin },
          { certain: false, affected: twins.map(({ volume }) => refOf(volume)) },
        )
      : [];
  });
}

function areMountedTogether({ inventory }: Cluster, ...volumes: readonly Volume[]): boolean {
  const claims = volumes.map(
    ({ name, claimRef }) =>
      known(claimRef) ?? [...inventory.claims.values()].find(({ planned }) => planned?.volumeName === name),
  );
  const mountsAll = (workload: Workload): boolean =>
    claims.every((claim) => claim && mountedClaims(workload).includes(keyOf(claim)));
  return (
    new Set(claims.map((claim) => claim?.namespace)).size === 1 &&
    [...inventory.workloads.values()].some(({ planned }) => planned && mountsAll(planned))
  );
}

function oldZoneLabel(cluster: Cluster, subject: KubeObject): Cause | undefined {
  const found = (requirements: readonly Requirement[] | undefined, path: Path): Cause | undefined => {
    const key = requirements?.find((requirement) => SUCCESSOR_LABELS.has(requirement.key))?.key;
    return key ? { kind: "old-zone-label", subject, path, key } : undefined;
  };
  if (subject.kind === "StorageClass") return found(requirementsIn(subject.allowedTopologies), ["allowedTopologies"]);
  if (subject.kind === "PersistentVolume")
    return subject.affinity && found(requirementsIn(cluster.topologyOf(subject).affinity), ["spec", "nodeAffinity"]);
  return subject.kind === "Workload" && hasStorage(subject)
    ? found(requirementsOf(subject.pod), subject.pod.path)
    : undefined;
}

/** A class that pins volumes to a block storage zone works only if nodes carry that zone, which the plan cannot show. */
function unverifiedVolumeZone({ classes, settings }: Cluster, storageClass: KubeObject): Cause | undefined {
  if (storageClass.kind !== "StorageClass" || settings.ignoreVolumeAz) return undefined;
  const zone = parameterOf(storageClass, classes.named(storageClass.name).driver?.volumeZoneParameter);
  return zone ? { kind: "zone-mismatch", outcome: "nodes-unknown", storageClass, zone, otherZones: NONE } : undefined;
}
