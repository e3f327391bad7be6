import type { CloudDisk } from "../../model/cloud";
import { addTo, NONE } from "../../model/collections";
import { DISPOSABLE_ANNOTATION, keyOf, type KubeObject, type VolumeSource } from "../../model/objects";
import { removes, type Resource } from "../../model/resource";
import type { Gap } from "../../model/world";
import type { ClassInfo } from "../cluster/classes";
import type { Cluster } from "../cluster/cluster";
import { finalOf, isCreated, type Slot, versionsOf } from "../cluster/inventory";
import type { Doubt } from "../doubts";
import { type ClaimSite, type Problem, problemOf, type Reclaim, type Removal, type Victim, victimOf } from "../problem";
import { existingClaims, type RemovedClaim, removedClaims, volumeSlotOf } from "./removals";

export interface Loss {
  readonly victim: Victim;
  readonly removal: Removal;
  readonly reclaim: Reclaim;
  readonly certain: boolean;
  readonly accepted: boolean;
  readonly doubts: readonly Doubt[];
  readonly isEphemeral?: boolean;
}

interface Deletions {
  readonly losses: readonly Loss[];
  readonly problems: readonly Problem[];
  readonly gaps: readonly Gap[];
}

const UNKNOWN_POLICY: Reclaim = { policy: undefined, from: "nothing" };

export function resourceOf(removal: Removal): Resource {
  return removal.how === "cloud-disk"
    ? removal.disk.resource
    : removal.how === "cluster"
      ? removal.resource
      : removal.change.resource;
}

/** What becomes of the data of everything that the apply removes. */
export function predictDeletions(cluster: Cluster): Deletions {
  const { world, inventory } = cluster;
  const wiper = world.cloud?.resource && removes(world.cloud.resource.action) ? world.cloud.resource : undefined;
  const disks = world.disks.filter(({ resource }) => removes(resource.action) && !resource.deposed);
  if (!wiper && disks.length === 0 && !world.changes.some(({ action }) => action === "update" || removes(action)))
    return { losses: NONE, problems: NONE, gaps: NONE };

  const sites = existingClaims(cluster);
  const losses = new Map<string, Loss>();
  for (const loss of diskLosses(cluster, disks, sites)) losses.set(keyOf(loss.victim), loss);
  const removed = removedClaims(cluster, sites);
  if (wiper)
    for (const [key, site] of sites)
      if (!removed.has(key)) removed.set(key, { site, removal: { how: "cluster", resource: wiper } });
  const retained: RemovedClaim[] = [];
  for (const [key, claim] of removed) {
    if (losses.has(key) || !hasData(claim.site)) continue;
    const fate = fateOf(cluster, claim.site);
    if (fate.reclaim.policy === "Retain") retained.push(claim);
    else
      losses.set(key, {
        ...fate,
        ...claim,
        victim: victimOf(claim.site),
        accepted: claim.isEphemeral === true || isAccepted(cluster, claim.site),
      });
  }

  const problems = [...lossProblems([...losses.values()]), ...retainedProblems(cluster, retained)];
  const gaps: Gap[] = [];
  if (!cluster.isClosed("PersistentVolumeClaim")) {
    for (const { remover } of inventory.namespaces.values())
      if (remover)
        gaps.push({
          message: "a deleted namespace may hold claims that the plan does not list; pass --cluster",
          address: remover.resource.address,
        });
    if (wiper && ![...losses.values()].some(({ removal }) => removal.how === "cluster"))
      problems.push(
        problemOf(
          {
            kind: "data-loss",
            removal: { how: "cluster", resource: wiper },
            claims: NONE,
            reclaim: UNKNOWN_POLICY,
            accepted: false,
          },
          { certain: false },
        ),
      );
  }
  return { losses: [...losses.values()], problems, gaps };
}

/** A claim that never bound has nothing to lose. The state of a release or of raw YAML does not say. */
function hasData({ claim, maker }: ClaimSite): boolean {
  if (claim.phase !== undefined) return claim.phase === "Bound";
  return (
    maker !== undefined ||
    claim.volumeName !== undefined ||
    claim.resource?.carrier === "helm" ||
    claim.resource?.carrier === "kubectl"
  );
}

function classOf({ classes }: Cluster, { claim }: ClaimSite): ClassInfo | undefined {
  return claim.className === undefined ? classes.defaultsFor(claim)[0]?.info : classes.formerly(claim.className);
}

/** The live volume's reclaim policy where it is known, else that of the class which made the volume. */
function fateOf(cluster: Cluster, site: ClaimSite): Pick<Loss, "reclaim" | "certain" | "doubts"> {
  const slot = volumeSlotOf(cluster, site);
  const volume = slot?.current;
  if (volume) {
    const policies = new Set([volume.reclaimPolicy, finalOf(slot)?.reclaimPolicy ?? volume.reclaimPolicy]);
    // A provisioner deletes only what it made, and a policy that this apply changes may come too late.
    const isProvisioned =
      volume.annotations.has("pv.kubernetes.io/provisioned-by") || (!slot.live && volume.name.startsWith("pvc-"));
    const policy = [...policies].find((candidate) => candidate !== "Retain") ?? "Retain";
    return {
      reclaim: { policy, volume: volume.name, from: "volume", name: volume.name },
      certain: isProvisioned && policies.size === 1,
      doubts: NONE,
    };
  }
  const info = classOf(cluster, site);
  const isProvisioned = info?.provisions && (site.claim.volumeName?.startsWith("pvc-") ?? true);
  if (!info?.storageClass || !isProvisioned)
    return { reclaim: { ...UNKNOWN_POLICY, volume: site.claim.volumeName }, certain: false, doubts: NONE };
  const isKnown = info.standing === "known";
  return {
    reclaim: { policy: info.storageClass.reclaimPolicy, volume: site.claim.volumeName, from: "class", name: info.name },
    certain: isKnown,
    doubts: isKnown ? NONE : info.doubts,
  };
}

function isAccepted(cluster: Cluster, site: ClaimSite): boolean {
  const { inventory, settings } = cluster;
  const slots: (Slot | undefined)[] = [
    inventory.claims.get(keyOf(site)),
    inventory.namespaces.get(site.namespace),
    inventory.classes.get(classOf(cluster, site)?.name ?? ""),
  ];
  const objects: (KubeObject | undefined)[] = [
    site.claim,
    ...slots.flatMap((slot) => (slot ? [...versionsOf(slot), slot.remover?.before] : NONE)),
  ];
  return (
    (settings.allowDataLoss?.includes(keyOf(site)) ?? false) ||
    objects.some((object) => object?.annotations.get(DISPOSABLE_ANNOTATION) === "true")
  );
}

/** A cloud disk takes the data of whatever points at it, whatever the reclaim policy. */
function diskLosses(cluster: Cluster, disks: readonly CloudDisk[], sites: ReadonlyMap<string, ClaimSite>): Loss[] {
  if (disks.length === 0) return NONE;
  const { inventory, settings } = cluster;
  const claimsByVolume = new Map([...sites.values()].map((site) => [volumeSlotOf(cluster, site), site]));
  const users: { source: VolumeSource; site?: ClaimSite; object: KubeObject }[] = [
    ...[...inventory.volumes.values()].flatMap(
      (slot) =>
        slot.current?.sources.map((source) => ({
          source,
          site: claimsByVolume.get(slot),
          object: slot.current as KubeObject,
        })) ?? NONE,
    ),
    ...[...inventory.workloads.values()].flatMap(
      ({ current }) =>
        current?.pod.volumes.flatMap((volume) =>
          volume.type === "disk" ? { source: volume.source, object: current } : [],
        ) ?? NONE,
    ),
  ];
  return users.flatMap(({ source, site, object }) => {
    const { handle } = source;
    const disk = handle
      ? disks.find((candidate) => candidate.wasNamedBy(handle) && cluster.couldServe(candidate, source))
      : undefined;
    if (!disk) return [];
    const accepted = site
      ? isAccepted(cluster, site)
      : object.annotations.get(DISPOSABLE_ANNOTATION) === "true" ||
        (settings.allowDataLoss?.includes(keyOf(object)) ?? false);
    return {
      victim: victimOf(site ?? object),
      removal: { how: "cloud-disk", disk },
      reclaim: UNKNOWN_POLICY,
      certain: !disk.backedUp,
      accepted,
      doubts: NONE,
    };
  });
}

function lossProblems(losses: readonly Loss[]): Problem[] {
  const groups = new Map<string, Loss[]>();
  for (const loss of losses)
    if (!loss.isEphemeral)
      addTo(groups, [resourceOf(loss.removal).address, loss.removal.how, loss.certain, loss.accepted].join(), loss);
  return [...groups.values()].flatMap((group) => {
    const claims = group.map(({ victim }) => victim);
    return group
      .slice(0, 1)
      .map(({ removal, reclaim, accepted, certain, doubts }) =>
        problemOf({ kind: "data-loss", removal, claims, reclaim, accepted }, { certain, doubts, victims: claims }),
      );
  });
}

/** A retained volume keeps the data, but no claim binds to it again until someone frees it. */
function retainedProblems(cluster: Cluster, retained: readonly RemovedClaim[]): Problem[] {
  const groups = new Map<string, RemovedClaim[]>();
  for (const claim of retained)
    if (!volumeSlotOf(cluster, claim.site)?.remover && claim.removal.how !== "cluster" && !claim.isEphemeral)
      addTo(groups, resourceOf(claim.removal).address, claim);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).flatMap(({ site, removal }) => {
      const slot = cluster.inventory.claims.get(keyOf(site));
      const change = "change" in removal ? removal.change : undefined;
      const successor =
        slot && isCreated(slot)
          ? slot.planned
          : change?.after?.kind === "PersistentVolumeClaim"
            ? change.after
            : undefined;
      const isProvisioned =
        successor &&
        !successor.volumeName &&
        cluster.classes.possibleNames(successor).some((name) => cluster.classes.named(name).provisions);
      // A successor that wants the volume back gets stuck, which the binder tells.
      if (successor && !isProvisioned) return [];
      const startsEmpty =
        (Boolean(isProvisioned) ||
          (removal.how === "set-deleted" && (change?.after ?? removal.successor) !== undefined)) &&
        !isAccepted(cluster, site);
      const claims = group.map((claim) => victimOf(claim.site));
      return problemOf(
        { kind: "volume-retained", removal, claims, volume: site.claim.volumeName, startsEmpty },
        { victims: claims },
      );
    }),
  );
}
