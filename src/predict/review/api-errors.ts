import { CAPACITY_PATH, identityOf, keyOf, type KubeObject, REQUEST_PATH } from "../../model/objects";
import { canonicalText } from "../../model/quantity";
import { alters, creates, removes } from "../../model/resource";
import { isUnknown, known, knownItems, show } from "../../model/unknown";
import { hasStorage, mountedClaims } from "../../model/workload";
import { type Change, type Delivery, isBundled, isHook } from "../../model/world";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { finalOf, isCreated } from "../cluster/inventory";
import { DOUBTS } from "../doubts";
import type { Cause } from "../problem";
import type { StepFailure } from "../simulate/run";
import { addOnRemovalOf } from "./add-on-removals";
import { type ApiError, refusedUpdate } from "./updates";
import { validate } from "./validation";

/** The changes that the API server or the provider refuses, whatever the controllers do. */
export function findApiErrors(cluster: Cluster): Map<Change, StepFailure> {
  const apiErrors = new Map<Change, StepFailure>();
  const { changes } = cluster.world;
  for (const change of changes) {
    const { after, action } = change;
    if (!after || after.kind === "Other" || (action !== "update" && !creates(action))) continue;
    if (change.delivery.nameInUse) {
      apiErrors.set(change, nameInUse(change.delivery.nameInUse));
      continue;
    }
    const invalid = validate(after);
    const error: ApiError | undefined = invalid
      ? { cause: invalid }
      : action === "update"
        ? refusedUpdate(cluster, change)
        : (collision(cluster, change, after) ?? namespaceError(cluster, change, after));
    const cause = error?.cause ?? failureAfterwards(change, after);
    if (!cause && !error) continue;
    const key =
      cause?.kind === "namespace-missing"
        ? `namespace ${show(after.namespace)}`
        : `${cause?.kind} ${identityOf(after)}`;
    const isOutOfScope = after.kind === "Workload" && !hasStorage(after) && !change.immutable;
    apiErrors.set(change, {
      when: error?.cause ? "refused" : "afterwards",
      certain: error?.certain ?? true,
      failure: { cause, key, doubts: [...(error?.doubts ?? NONE), ...(isOutOfScope ? [DOUBTS.noStorage] : NONE)] },
    });
  }
  // Helm looks for objects in its way before it writes any.
  const refusals = [...apiErrors].filter(
    ([{ delivery }, { failure }]) => failure.cause?.kind === "already-exists" && delivery.sequence?.stage === 0,
  );
  // The last of a release counts, and a sure refusal outranks a race.
  refusals.sort(([, a], [, b]) => Number(a.certain) - Number(b.certain));
  const byRelease = new Map(refusals.map(([{ resource }, refusal]) => [resource, refusal]));
  for (const change of byRelease.size > 0 ? changes : NONE) {
    const refusal = byRelease.get(change.resource);
    if (refusal && change.after && alters(change.action) && !apiErrors.has(change)) apiErrors.set(change, refusal);
  }
  return apiErrors;
}

function nameInUse({ isCertain, ...release }: NonNullable<Delivery["nameInUse"]>): StepFailure {
  const cause = { kind: "release-name-in-use", ...release } as const;
  const doubts = isCertain ? NONE : [DOUBTS.notAnnotatedByHand];
  return { when: "refused", certain: true, failure: { cause, key: `name in use ${release.resource.address}`, doubts } };
}

function collision(cluster: Cluster, change: Change, subject: KubeObject): ApiError | undefined {
  const { inventory, world } = cluster;
  const { onExisting } = change.delivery;
  if (onExisting === "patches") return undefined;
  const { writer, remover, current, live } = inventory.entryOf(subject);
  // A release fails only on an object that it has seen to be another's. The inventory has no live workloads to show it.
  const isForeign = onExisting === "fails" && isBundled(change.delivery);
  const exists = (other?: Change, certain = true): ApiError => ({
    cause: { kind: "already-exists", subject, change, other },
    certain,
  });
  if (writer !== change)
    // The object that an uninstall keeps still carries its release's annotations.
    return writer?.delivery.onExisting === "patches" ? undefined : exists(writer);
  if (remover === change) {
    if (!isForeign || change.delivery.awaitsDeletion) return undefined;
    // An uninstall that does not wait leaves a claim Terminating, with the old release's annotations, until its pods are gone.
    const mounts = ({ resource, before }: Change): boolean =>
      resource === change.resource && before?.kind === "Workload" && mountedClaims(before).includes(keyOf(subject));
    if (subject.kind === "PersistentVolumeClaim")
      return world.changes.some(mounts) ? exists(undefined, false) : undefined;
    // Likewise a volume, for as long as it is bound.
    const claimRef = live?.kind === "PersistentVolume" && known(live.claimRef);
    const claim = claimRef ? finalOf(inventory.claims.get(keyOf(claimRef))) : undefined;
    // The garbage collector may delete an owned claim, such as an ephemeral volume's, in time.
    return claim?.phase === "Bound" ? exists(undefined, claim.owners.length === 0) : undefined;
  }
  if (change.before && inventory.entryOf(change.before).writer === change) return exists(change);
  // Nothing orders the delete at the old address before the create at the new one.
  if (remover) return exists(remover, remover.action === "replace-create-first");
  const isAdopted = onExisting === "adopts" && !live;
  const isWiped = world.cloud?.resource !== undefined && removes(world.cloud.resource.action);
  const isOrphaned = subject.kind === "Workload" && inventory.livePods.areOrphansOf(subject);
  const isTaken = (current && !isOrphaned) || (isForeign && !isHook(change.delivery));
  if (!isTaken || isAdopted || isWiped) return undefined;
  const removal = addOnRemovalOf(cluster, subject, change.resource);
  if (!removal) return exists();
  if (removal.timing === "before") return undefined;
  const isLater = removal.timing === "after";
  return {
    cause: { kind: "already-exists", subject, change, freedBy: { resource: removal.resource, isLater } },
    certain: isLater,
  };
}

function namespaceError(cluster: Cluster, { delivery }: Change, subject: KubeObject): ApiError | undefined {
  const { namespace, resource } = subject;
  if (!namespace || namespace === "default" || resource?.carrier === "file") return undefined;
  const entry = cluster.inventory.namespaces.named(namespace);
  const remover = entry?.remover?.resource;
  if (entry && isCreated(entry) && (remover || !entry.current)) {
    const creator = entry.writer?.resource;
    const timing = cluster.timing(creator, resource);
    // A release may bring its own namespace, and takes so long to start that one which is made beside it comes first.
    return timing === "before" || isBundled(delivery)
      ? undefined
      : { cause: { kind: "namespace-missing", subject, creator }, certain: timing === "after" };
  }
  if (remover) return { cause: { kind: "namespace-missing", subject, remover } };
  const creators = cluster.world.namespaceCreators.get(namespace);
  const timings = creators?.map((creator) => (creator === resource ? "before" : cluster.timing(creator, resource)));
  if (timings && !timings.includes("before")) {
    const certain = timings.every((timing) => timing === "after");
    return {
      cause: { kind: "namespace-missing", subject, creator: creators?.[0] },
      certain,
      doubts: cluster.absenceDoubts(),
    };
  }
  if (entry || !cluster.isClosed("Namespace") || isUnknown(namespace)) return undefined;
  return { cause: { kind: "namespace-missing", subject }, doubts: cluster.absenceDoubts("Namespace", namespace) };
}

/** The object is written, and then the provider fails all the same. */
function failureAfterwards({ delivery }: Change, object: KubeObject): Cause | undefined {
  const { comparesSizes, waits, needsRollingUpdate } = delivery;
  const isSet = object.kind === "Workload" && object.apiKind === "StatefulSet";
  if (isSet && waits && needsRollingUpdate && known(object.strategy)?.type === "OnDelete")
    return { kind: "on-delete-wait", workload: object };
  for (const subject of !comparesSizes ? NONE : isSet ? knownItems(object.claimTemplates) : [object]) {
    const size = known("request" in subject ? subject.request : "capacity" in subject ? subject.capacity : undefined);
    const path = subject.kind === "PersistentVolume" ? CAPACITY_PATH : REQUEST_PATH;
    if (size && canonicalText(size) !== size.text) return { kind: "size-rewritten", subject, path, size };
  }
  return undefined;
}
