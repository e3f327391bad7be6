import { annotatedRelease, type Key, keyOf } from "../../model/objects";
import type { Resource } from "../../model/resource";
import { CLUSTER_FLAGS } from "../../model/sentence";
import { show } from "../../model/unknown";
import { firstOrdinalOf } from "../../model/workload";
import type { UnknownFate } from "../../model/world";
import { groupBy, NONE, once } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { versionsOf } from "../cluster/inventory";
import { type ClaimInstance, type Problem, problemOf, refOf, templateInstances } from "../problem";
import { isExpendable } from "./acceptance";
import type { Loss } from "./deletions";
import { reclaimOf } from "./reclaim";
import { claimUsesOf } from "./users";

interface UnknownFates {
  /** With the resource that may change each. */
  readonly claims: ReadonlyMap<Key, { readonly pvc: ClaimInstance; readonly resource: Resource }>;
  readonly problems: readonly Problem[];
}

/** The claims of releases and custom resources whose change the input does not show, less those whose fate is settled. */
export function unknownFates(
  cluster: Cluster,
  existing: ReadonlyMap<Key, ClaimInstance>,
  isSettled: (key: Key) => boolean,
): UnknownFates {
  const { world, inventory } = cluster;
  const claims = new Map<Key, { pvc: ClaimInstance; resource: Resource }>();
  const changes = once(() => groupBy(world.changes, ({ resource }) => resource));
  const unaccounted = once(() => {
    const used = new Set(
      [...inventory.workloads.values()].flatMap(versionsOf).flatMap((one) => claimUsesOf(one).map(({ key }) => key)),
    );
    const foreign = [...existing].filter(([key, { claim }]) => !claim.resource && !used.has(key));
    return groupBy(
      foreign.map(([, pvc]) => pvc),
      ({ namespace }) => namespace,
    );
  });

  const keysOf = ({ resource, owner }: UnknownFate): Key[] => {
    if (owner) return (unaccounted().get(owner.namespace) ?? NONE).filter((pvc) => mayBelongTo(pvc, owner)).map(keyOf);
    const shown = (changes().get(resource) ?? NONE).flatMap(({ before }) =>
      before?.kind === "Workload"
        ? claimUsesOf(before).map(({ key }) => key)
        : before?.kind === "PersistentVolumeClaim"
          ? keyOf(before)
          : [],
    );
    // Helm marks no claim that a StatefulSet makes, so only the sets tell whose those are.
    const namespace = world.closed.has("StatefulSet") ? undefined : world.stateVersionOf(resource)?.namespace;
    const unmarked = (namespace === undefined ? undefined : unaccounted().get(namespace))?.filter(mayBeOfSet) ?? NONE;
    return [...shown, ...unmarked.map(keyOf)];
  };

  const problems = [...groupBy(world.unknownFates, ({ resource }) => resource)].flatMap(([resource, all]) => {
    const pvcs = [...new Set(all.flatMap(keysOf))].flatMap((key) => (isSettled(key) ? [] : (existing.get(key) ?? [])));
    for (const pvc of pvcs) claims.set(keyOf(pvc), { pvc, resource });
    const mayHaveMore = !cluster.isClosed("PersistentVolumeClaim");
    const refs = pvcs.map(refOf);
    return all
      .slice(0, refs.length > 0 || mayHaveMore ? 1 : 0)
      .map(({ reason, advice }) =>
        problemOf({ kind: "fate-unknown", resource, reason, advice, claims: refs }, { certain: false, affected: refs }),
      );
  });
  return { claims, problems };
}

/** An operator names its claims after its resource, and may also own them. */
function mayBelongTo({ name, claim }: ClaimInstance, owner: NonNullable<UnknownFate["owner"]>): boolean {
  return (
    claim.owners.some((one) => one.kind === owner.kind && one.name === owner.name) || show(name).includes(owner.name)
  );
}

function mayBeOfSet({ name, claim }: ClaimInstance): boolean {
  return /-\d+$/.test(show(name)) && annotatedRelease(claim).name === undefined;
}

/** Without a snapshot, nothing says what a deleted namespace holds. A finding of a loss in it says enough. */
export function unlistedClaimProblems(cluster: Cluster, losses: readonly Loss[]): Problem[] {
  if (cluster.isClosed("PersistentVolumeClaim") || !cluster.removesNamespaces()) return NONE;
  const told = new Set(losses.flatMap(({ ref, accepted }) => (accepted ? [] : ref.namespace)));
  return [...cluster.inventory.namespaces.values()].flatMap(({ name, remover }) =>
    remover?.before && !told.has(name) && !isExpendable(cluster, remover.before)
      ? problemOf(
          {
            kind: "fate-unknown",
            resource: remover.resource,
            reason: "a namespace takes all its claims along, and the plan lists only those that Terraform manages",
            advice: { text: "check that it holds no other claims", pass: CLUSTER_FLAGS, to: "list them" },
            claims: NONE,
          },
          { certain: false },
        )
      : [],
  );
}

/** A StatefulSet at zero replicas still owns the claims of its former ones, and only a snapshot lists those. */
export function pausedSetProblems(cluster: Cluster): Problem[] {
  if (cluster.isClosed("PersistentVolumeClaim")) return NONE;
  return [...cluster.inventory.workloads.values()].flatMap(({ current: set, remover }) => {
    if (!remover || set?.replicas !== 0 || set.whenDeleted !== "Delete" || set.whenScaled === "Delete") return NONE;
    const isSafe = (pvc: ClaimInstance): boolean =>
      isExpendable(cluster, pvc) || reclaimOf(cluster, pvc).reclaim.policy === "Retain";
    if (templateInstances(set, firstOrdinalOf(set)).every(isSafe)) return NONE;
    return problemOf(
      {
        kind: "fate-unknown",
        resource: remover.resource,
        reason: `StatefulSet \`${keyOf(set)}\` has no replicas now, and takes the claims of its former ones along`,
        advice: { text: "first apply a retention policy of `Retain`", pass: CLUSTER_FLAGS, to: "list the claims" },
        claims: NONE,
      },
      { certain: false },
    );
  });
}
