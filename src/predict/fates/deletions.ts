import { annotationOf, type Key, keyOf, type KubeObject, type VolumeSource } from "../../model/objects";
import { removes, type Resource } from "../../model/resource";
import { known, knownItems } from "../../model/unknown";
import type { Workload } from "../../model/workload";
import type { Change } from "../../model/world";
import { addTo, groupBy, NONE, once } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { isCreated } from "../cluster/inventory";
import type { Doubt } from "../../model/doubt";
import { DOUBTS, doubtsOf } from "../doubts";
import {
  type Acceptance,
  type ClaimInstance,
  type ObjectRef,
  type Problem,
  problemOf,
  type Reclaim,
  refOf,
  type Removal,
} from "../problem";
import { hasData, type RemovedClaim, removedClaims, volumeEntryOf } from "../review/removals";
import { acceptanceOf, isExpendable } from "./acceptance";
import { clusterRemovalOf, removedCluster, removalsOfUnreadClusters } from "./cluster-removal";
import type { NodeEffects } from "./fate";
import { leftBehindClaims } from "./left-behind";
import { reclaimOf, UNKNOWN_POLICY } from "./reclaim";
import { claimsOfAwaitedWorkloads, mayHaveBound } from "./stale-state";

export interface Loss extends Acceptance {
  readonly ref: ObjectRef;
  readonly removal: Removal;
  readonly reclaim: Reclaim;
  /** The data goes for sure. */
  readonly certain: boolean;
  /** Something shows that the data may be safe, so the loss is only a warning. */
  readonly mayBeSafe: boolean;
  readonly doubts: readonly Doubt[];
  readonly isEphemeral?: boolean;
}

interface Deletions {
  /** The claims that go, or whose disks do, with or without a loss. */
  readonly deleted: ReadonlyMap<Key, RemovedClaim>;
  readonly losses: readonly Loss[];
  readonly problems: readonly Problem[];
}

export function resourceOf(removal: Removal): Resource | undefined {
  return "change" in removal ? removal.change.resource : "disk" in removal ? removal.disk.resource : removal.resource;
}

/** What becomes of the data of everything that the apply removes. */
export function predictDeletions(
  cluster: Cluster,
  pvcs: ReadonlyMap<Key, ClaimInstance>,
  { lost: onNodes, released = NONE }: NodeEffects,
  isRefused: (change: Change) => boolean,
): Deletions {
  const losses = new Map<Key, Loss>();
  for (const loss of diskLosses(cluster, pvcs)) losses.set(keyOf(loss.ref), loss);
  for (const { pvc, ...loss } of onNodes)
    losses.set(keyOf(pvc), {
      ...loss,
      ...acceptanceOf(cluster, pvc, loss.removal),
      ref: refOf(pvc),
      reclaim: UNKNOWN_POLICY,
      mayBeSafe: !loss.certain,
    });
  const deleted = removedClaims(cluster, pvcs);
  for (const claim of released) if (!deleted.has(keyOf(claim.pvc))) deleted.set(keyOf(claim.pvc), claim);
  const resource = removedCluster(cluster);
  for (const [key, pvc] of resource || losses.size > 0 ? pvcs : NONE) {
    const removal = losses.get(key)?.removal ?? (resource && clusterRemovalOf(cluster, resource, pvc));
    if (removal && !deleted.has(key)) deleted.set(key, { pvc, removal });
  }

  const retained: RemovedClaim[] = [];
  const mounted = once(() => claimsOfAwaitedWorkloads(cluster));
  for (const [key, claim] of deleted) {
    const isMovedFirst = "change" in claim.removal && claim.removal.change.delivery.movesDataFirst;
    const isBound = hasData(claim.pvc);
    if (losses.has(key) || isMovedFirst || !(isBound || mayHaveBound(cluster, claim.pvc))) continue;
    const loss = lossOf(cluster, claim);
    if (loss) losses.set(key, isBound ? loss : ifBound(loss, mounted().has(key)));
    else if (isBound) retained.push(claim);
  }

  const all = [...losses.values()];
  const problems = [
    ...lossProblems(all),
    ...retainedProblems(cluster, retained, usersGoingOn(cluster, retained, isRefused)),
  ];
  const listsClaims = cluster.isClosed("PersistentVolumeClaim") || all.some(({ removal }) => removal.how === "cluster");
  problems.push(...removalsOfUnreadClusters(cluster, listsClaims).map(lossOfUnlistedClaims));
  return { deleted, losses: all, problems };
}

/** Nothing, if the claim's volume is known to be retained. */
function lossOf(cluster: Cluster, { pvc, removal, isEphemeral }: RemovedClaim): Loss | undefined {
  const { reclaim, certain, doubts } = reclaimOf(cluster, pvc);
  const isWiped = removal.how === "cluster" && removal.deletes !== undefined;
  if (reclaim.policy === "Retain" && !isWiped) return undefined;
  const isStillHeld = removal.how === "evicted" && removal.isStillHeld;
  // A live claim that names its owner shows that the owner is there.
  const assumption =
    "change" in removal && pvc.claim.owners.length === 0 ? removal.change.delivery.assumptionBefore : undefined;
  return {
    ...acceptanceOf(cluster, pvc, removal),
    ...(isEphemeral && { accepted: true }),
    ref: refOf(pvc),
    removal,
    reclaim,
    isEphemeral,
    certain: (certain || (isWiped && volumeEntryOf(cluster, pvc) !== undefined)) && !assumption && !isStillHeld,
    mayBeSafe: assumption !== undefined && annotationOf(pvc.claim, "helm.sh/resource-policy") !== undefined,
    doubts: [...doubts, ...doubtsOf({ assumption })],
  };
}

/** The state shows the claim as unbound. That suggests that it is empty, unless pods have run on it. */
function ifBound(loss: Loss, wasMounted: boolean): Loss {
  return { ...loss, certain: false, mayBeSafe: !wasMounted, doubts: [...loss.doubts, DOUBTS.boundSince] };
}

export function lossOfUnlistedClaims(removal: Removal): Problem {
  return problemOf(
    {
      kind: "data-loss",
      removal,
      claims: NONE,
      reclaim: UNKNOWN_POLICY,
      accepted: false,
      mayBeSafe: true,
      acceptances: NONE,
    },
    { certain: false },
  );
}

/** A cloud disk takes the data of whatever points at it, whatever the reclaim policy. */
function diskLosses(cluster: Cluster, pvcs: ReadonlyMap<Key, ClaimInstance>): Loss[] {
  const disks = cluster.world.disks.filter(({ resource }) => removes(resource.action) && !resource.deposed);
  if (disks.length === 0) return NONE;
  const { inventory } = cluster;
  const claimsByVolume = new Map([...pvcs.values()].map((pvc) => [volumeEntryOf(cluster, pvc), pvc]));
  const users: { source: VolumeSource; pvc?: ClaimInstance; object: KubeObject }[] = [
    ...[...inventory.volumes.values()].flatMap((entry) =>
      knownItems(entry.current?.sources ?? NONE).map((source) => ({
        source,
        pvc: claimsByVolume.get(entry),
        object: entry.current as KubeObject,
      })),
    ),
    ...[...inventory.workloads.values()].flatMap(({ current }) =>
      knownItems(current?.pod.volumes ?? NONE).flatMap((volume) =>
        current && volume.type === "disk" ? { source: volume.source, object: current } : [],
      ),
    ),
  ];
  return users.flatMap(({ source, pvc, object }) => {
    const handle = known(source.handle);
    const disk = handle
      ? disks.find((candidate) => candidate.wasNamedBy(handle) && cluster.couldServe(candidate, source))
      : undefined;
    if (!disk) return [];
    const removal = { how: "cloud-disk", disk } as const;
    return {
      ...acceptanceOf(cluster, pvc ?? object, removal),
      ref: refOf(pvc ?? object),
      removal,
      reclaim: UNKNOWN_POLICY,
      certain: !disk.backedUp,
      mayBeSafe: Boolean(disk.backedUp),
      doubts: NONE,
    };
  });
}

function lossProblems(losses: readonly Loss[]): Problem[] {
  const groups = groupBy(
    losses.filter(({ isEphemeral }) => !isEphemeral),
    ({ removal, certain, mayBeSafe, accepted }) =>
      [
        resourceOf(removal)?.address,
        removal.how,
        "deletes" in removal && removal.deletes,
        "isStillHeld" in removal && removal.isStillHeld,
        "data" in removal && (removal.data.server ? keyOf(removal.data.server.pod) : removal.data.replicas?.driver),
        certain,
        mayBeSafe,
        accepted,
      ].join(),
  );
  return [...groups.values()].flatMap((group) => {
    const claims = group.map(({ ref }) => ref);
    return group
      .slice(0, 1)
      .map(({ removal, reclaim, accepted, mayBeSafe, certain, doubts }) =>
        problemOf(
          { kind: "data-loss", removal, claims, reclaim, accepted, mayBeSafe, acceptances: group },
          { certain, doubts, affected: claims },
        ),
      );
  });
}

/** For each of these claims, the workload that uses it now and runs without it after the apply. */
function usersGoingOn(
  cluster: Cluster,
  claims: readonly RemovedClaim[],
  isRefused: (change: Change) => boolean,
): Map<Key, Workload> {
  const existing = new Map(claims.map(({ pvc }) => [keyOf(pvc), pvc]));
  const left =
    existing.size > 0
      ? leftBehindClaims(cluster, { existing, isSettled: (key) => !existing.has(key) }, isRefused)
      : NONE;
  return new Map(
    [...left].flatMap(([key, { pvc, parting }]) =>
      parting.how === "goes-on" && !isExpendable(cluster, pvc) ? [[key, parting.next] as const] : [],
    ),
  );
}

/** A retained volume keeps the data, but no claim binds to it again until someone frees it. */
function retainedProblems(
  cluster: Cluster,
  retained: readonly RemovedClaim[],
  users: ReadonlyMap<Key, Workload>,
): Problem[] {
  const groups = new Map<Resource | undefined, RemovedClaim[]>();
  for (const claim of retained)
    if (!volumeEntryOf(cluster, claim.pvc)?.remover && claim.removal.how !== "cluster" && !claim.isEphemeral)
      addTo(groups, resourceOf(claim.removal), claim);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).flatMap(({ pvc, removal }) => {
      const entry = cluster.inventory.claims.get(keyOf(pvc));
      const change = "change" in removal ? removal.change : undefined;
      const successor =
        entry && isCreated(entry)
          ? entry.planned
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
        !isExpendable(cluster, pvc);
      const claims = group.map((claim) => refOf(claim.pvc));
      const goesOn = group.map((claim) => users.get(keyOf(claim.pvc))).find(Boolean);
      return problemOf(
        { kind: "volume-retained", removal, claims, volume: pvc.claim.volumeName, startsEmpty, goesOn },
        { affected: claims },
      );
    }),
  );
}
