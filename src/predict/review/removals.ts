import { matches } from "../../model/labels";
import { NO_LABELS } from "../../model/labels";
import {
  apiKindOf,
  type Claim,
  type Key,
  keyIn,
  keyOf,
  keyOfRef,
  type NamespacedName,
  type Owner,
  type Volume,
} from "../../model/objects";
import { compareQuantities } from "../../model/quantity";
import { removes, type Resource, storesLiveObject } from "../../model/resource";
import { isUnknown, known, knownItems, UNKNOWN } from "../../model/unknown";
import { hasOrdinal, ordinalsOf, templateClaimName, type PodSpec, type Workload } from "../../model/workload";
import { type Change, isBundled } from "../../model/world";
import { groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { type Entry, isAltered, isCreated } from "../cluster/inventory";
import { controllerOf, mountKey, mountName, ordinalOf } from "../cluster/live-pods";
import { type ClaimInstance, instanceOf, type Removal, templateInstances } from "../problem";
import { operatorRemovals, releaseFinder } from "./operator-removals";

/** A claim that exists before the apply, and what takes it away. */
export interface RemovedClaim {
  readonly pvc: ClaimInstance;
  readonly removal: Removal;
  /** It lives and dies with a pod by design. */
  readonly isEphemeral?: boolean;
}

/** Of one StatefulSet, where no snapshot lists them. */
export const MOST_CLAIMS = 1000;

/** Every claim that exists: those of the state and the snapshot, and those that a StatefulSet must have made. */
export function existingClaims(cluster: Cluster): Map<Key, ClaimInstance> {
  const { claims, workloads } = cluster.inventory;
  const pvcs = new Map<Key, ClaimInstance>();
  const isClosed = cluster.isClosed("PersistentVolumeClaim");
  for (const { key, current: claim, live, remover } of claims.values()) {
    // The state is refreshed by the plan, but not what it says of a deposed object or a release's.
    const isStale = isClosed && !live && remover && (remover.resource.deposed || isBundled(remover.delivery));
    if (claim && !isStale) pvcs.set(key, { namespace: claim.namespace, name: claim.name, claim });
  }
  for (const { current } of isClosed ? NONE : workloads.values())
    for (const pvc of current ? madeBy(current) : NONE) if (!pvcs.has(keyOf(pvc))) pvcs.set(keyOf(pvc), pvc);
  return pvcs;
}

/** The claims whose names follow from a workload's. */
export function madeBy(maker: Workload): ClaimInstance[] {
  const ephemeral = maker.apiKind === "Pod" ? knownItems(maker.pod.volumes) : NONE;
  return [
    ...ordinalsOf(maker, maker.claimTemplates.length > 0 ? MOST_CLAIMS : 0).flatMap((ordinal) =>
      templateInstances(maker, ordinal),
    ),
    ...ephemeral.flatMap((volume) =>
      volume.type === "ephemeral"
        ? { namespace: maker.namespace, name: mountName(volume, maker.name), claim: volume.template, maker }
        : [],
    ),
  ];
}

/** Each claim once, under the most direct thing that removes it. */
export function removedClaims(cluster: Cluster, pvcs: ReadonlyMap<Key, ClaimInstance>): Map<Key, RemovedClaim> {
  const { inventory, world } = cluster;
  const removed = new Map<Key, RemovedClaim>();
  if (world.changes.length === 0) return removed;
  const remove = (key: Key, removal: Removal | undefined, isEphemeral?: boolean): void => {
    const pvc = pvcs.get(key);
    if (pvc && removal && !removed.has(key)) removed.set(key, { pvc, removal, isEphemeral });
  };
  const owners = groupBy(
    world.changes.filter(({ action, before, resource }) => before && removes(action) && !resource.deposed),
    ({ before }) => before?.name,
  );
  for (const [key, { namespace }] of pvcs) {
    const entry = inventory.claims.get(key);
    remove(key, entry && ownRemoval(entry));
    const home = inventory.namespaces.named(namespace);
    if (home?.remover) remove(key, { how: "namespace", change: home.remover, successor: successorOf(home) });
  }
  for (const entry of inventory.workloads.values()) {
    for (const [key, removal] of retentionRemovals(cluster, entry, pvcs)) remove(key, removal);
    const change = entry.remover ?? (entry.writer?.delivery.rollsOut ? entry.writer : undefined);
    for (const key of change && entry.current ? ephemeralKeys(cluster, entry.current) : NONE)
      remove(key, change && { how: "owner", change }, true);
  }
  const definitions = [...owners.values()].flat().filter(({ before }) => before?.kind === "Other" && before.defines);
  const isDefinedBy = ({ before }: Change, { kind, apiVersion }: Owner): boolean =>
    before?.kind === "Other" &&
    before.defines?.kind === kind &&
    (apiVersion?.startsWith(`${before.defines.group}/`) ?? true);
  const isReleased = releaseFinder(inventory.workloads.values(), MOST_CLAIMS);
  for (const [key, { claim }] of pvcs) {
    const isObject = ({ before }: Change, { kind, uid }: Owner): boolean =>
      before !== undefined &&
      (before.uid && uid ? before.uid === uid : apiKindOf(before) === kind && before.namespace === claim.namespace);
    // Garbage collection waits for the last owner. A StatefulSet's own references follow its retention policy.
    const changes = claim.owners.flatMap((owner) => {
      const change =
        owners.get(owner.name)?.find((one) => isObject(one, owner)) ??
        definitions.find((one) => isDefinedBy(one, owner));
      return change && isReleased(key, owner, change) ? [] : [change];
    });
    if (changes[0] && changes.every(Boolean)) remove(key, { how: "owner", change: changes[0] });
  }
  for (const [key, { claim }] of pvcs) {
    const change = claim.terminating ? changeAround(cluster, key) : undefined;
    if (change) remove(key, { how: "terminating", change });
  }
  return removed;
}

/** What the apply does to the pods that mount a claim, or else to the claim. */
function changeAround({ inventory: { claims, workloads, livePods } }: Cluster, key: Key): Change | undefined {
  const holders = livePods.mounting(key).map((pod) => workloads.get(keyOfRef(controllerOf(pod))));
  const entry = [...holders, claims.get(key)].find((one) => one && isAltered(one));
  return entry?.remover ?? entry?.writer;
}

export function successorOf(entry: Entry): Resource | undefined {
  return isCreated(entry) && entry.writer?.resource.address !== entry.remover?.resource.address
    ? entry.writer?.resource
    : undefined;
}

function ownRemoval(entry: Entry<Claim>): Removal | undefined {
  const change = entry.remover;
  if (!change) return undefined;
  const successor = successorOf(entry);
  const movesToRelease =
    successor && entry.writer && isBundled(entry.writer.delivery) && change.resource.action === "delete";
  if (isBundled(change.delivery) && !movesToRelease) return { how: "release", change };
  if (successor) return { how: "new-address", change, successor };
  const [from, to] = [known(change.before?.request), known(change.after?.request)];
  if (from && to && compareQuantities(to, from) < 0 && entry.writer === change)
    return { how: "shrunk", change, from, to };
  return { how: change.after ? "replaced" : "deleted", change };
}

function retentionRemovals(
  { inventory: { livePods } }: Cluster,
  entry: Entry<Workload>,
  pvcs: ReadonlyMap<Key, ClaimInstance>,
): (readonly [Key, Removal])[] {
  const { current: set, planned, remover, writer } = entry;
  if (!set || set.claimTemplates.length === 0) return NONE;
  if (set.operated) return operatorRemovals(entry, successorOf(entry), MOST_CLAIMS);
  const keysOf = (ordinals: readonly number[]): Key[] =>
    knownItems(set.claimTemplates)
      .flatMap((template) => ordinals.map((ordinal) => keyIn(set.namespace, templateClaimName(template, set, ordinal))))
      .filter((key) => pvcs.has(key));
  if (remover)
    return set.whenDeleted === "Delete"
      ? keysOf(ordinalsOf(set, MOST_CLAIMS)).map((key) => [
          key,
          { how: "set-deleted", change: remover, successor: successorOf(entry) },
        ])
      : NONE;
  if (!writer || planned?.whenScaled !== "Delete" || isUnknown(planned.replicas)) return NONE;
  // A new set adopts the pods that one of its name has left, and scales away those beyond its replicas.
  const adopted = livePods.areOrphansOf(planned)
    ? livePods.ownedBy(planned).filter(({ spec }) => mayAdopt(planned, spec))
    : NONE;
  const running =
    writer.action === "update" ? ordinalsOf(set, MOST_CLAIMS) : adopted.map((pod) => ordinalOf(pod, planned));
  const dropped = running.filter((ordinal) => !hasOrdinal(planned, ordinal));
  return keysOf(dropped).map((key) => [key, { how: "scaled-down", change: writer }]);
}

function mayAdopt({ selector }: Workload, { labels }: PodSpec): boolean {
  return !selector || isUnknown(labels) || matches(selector, labels);
}

function ephemeralKeys({ inventory: { livePods } }: Cluster, workload: Workload): Key[] {
  const own = workload.apiKind === "Pod" ? [{ ...workload, spec: workload.pod }] : NONE;
  return [...own, ...livePods.ownedBy(workload)].flatMap(({ spec, namespace, name }) =>
    knownItems(spec.volumes)
      .filter(({ type }) => type === "ephemeral")
      .map((volume) => mountKey(volume, namespace, name)),
  );
}

/** The volume that holds a claim's data, if the input shows it. */
export function volumeEntryOf(cluster: Cluster, { claim, namespace, name }: ClaimInstance): Entry<Volume> | undefined {
  const volumeName = claim.volumeName ?? cluster.pool.reservedFor(keyIn(namespace, name))[0]?.name;
  const entry = cluster.inventory.volumes.named(volumeName);
  return entry?.current ? entry : undefined;
}

/** A claim that never bound has nothing to lose. The state of a release or of raw YAML does not say. */
export function hasData({ claim, maker }: ClaimInstance): boolean {
  if (claim.phase !== undefined) return claim.phase === "Bound";
  return (
    maker !== undefined ||
    claim.resource === undefined ||
    claim.volumeName !== undefined ||
    !storesLiveObject(claim.resource)
  );
}

/** A claim of which only the name is known, because a pod mounts it. */
export function presumedClaim({ namespace, name }: NamespacedName): ClaimInstance {
  return instanceOf({
    kind: "PersistentVolumeClaim",
    namespace,
    name,
    annotations: NO_LABELS,
    owners: NONE,
    path: NONE,
    accessModes: UNKNOWN,
    volumeMode: UNKNOWN,
    hasDataSource: false,
    terminating: false,
  });
}
