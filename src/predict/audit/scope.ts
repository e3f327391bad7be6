// The part of a cluster that a user asks about. All of it is examined, since a cause can lie anywhere.
import { identityOf, type Key, keyOf, keyOfRef, keyWithKind } from "../../model/objects";
import { known, knownItems, show } from "../../model/unknown";
import { couldMakeClaim } from "../../model/workload";
import { distinct, NONE } from "../../util/collections";
import { InputError } from "../../util/input-error";
import { suggestion } from "../../util/spelling";
import type { Cluster } from "../cluster/cluster";
import { controllerOf } from "../cluster/live-pods";
import { refOf } from "../problem";
import { claimsOf, type LiveWorkload, mountsOfPod } from "./workloads";

export interface Question {
  readonly namespace?: string;
  /** The kind as the API spells it. Without a namespace, the name is looked for in all. */
  readonly object?: { readonly kind: string; readonly name: string };
}

const CLAIM = "PersistentVolumeClaim";

/** The identities of the objects that an answer is about. Nothing, for the whole cluster. */
export function scopeOf(
  cluster: Cluster,
  workloads: readonly LiveWorkload[],
  { namespace, object }: Question,
): Set<Key> | undefined {
  if (namespace === undefined && !object) return undefined;
  const objects = [...cluster.world.live, ...cluster.world.liveWorkloads];
  const namespaces = distinct(objects.map((each) => show(each.kind === "Namespace" ? each.name : each.namespace)));
  if (namespace !== undefined && !namespaces.includes(namespace))
    throw new InputError(
      cluster.isClosed("Namespace")
        ? `there is no namespace \`${namespace}\``
        : `the file has nothing in namespace \`${namespace}\``,
      suggestion(namespace, namespaces.filter(Boolean)),
    );
  const refs = [...objects.map(refOf), ...workloads.map(({ ref }) => ref)];
  if (!object) {
    const volumes = objects.filter(
      (each) => each.kind === "PersistentVolume" && known(each.claimRef)?.namespace === namespace,
    );
    return new Set([...refs.filter((ref) => ref.namespace === namespace).map(keyOfRef), ...volumes.map(identityOf)]);
  }
  const ofKind = refs.filter(
    (ref) => ref.kind === object.kind && ["", namespace ?? ref.namespace].includes(ref.namespace),
  );
  const named = new Set(ofKind.filter(({ name }) => name === object.name).map(keyOfRef));
  if (named.size === 0)
    throw new InputError(
      `there is no ${object.kind} \`${object.name}\`${namespace ? ` in namespace \`${namespace}\`` : ""}`,
      ofKind.length > 0 ? suggestion(object.name, distinct(ofKind.map(({ name }) => show(name)))) : undefined,
    );
  return new Set([...named, ...relatedTo(cluster, workloads, named)]);
}

/** The workloads of a pod or a claim, and the claims of a pod, a workload or a volume. */
function relatedTo({ world, inventory }: Cluster, workloads: readonly LiveWorkload[], named: ReadonlySet<Key>): Key[] {
  const mounted = new Set<Key>();
  const related: Key[] = [];
  const chosen = workloads.filter(({ key }) => named.has(key));
  for (const key of chosen.flatMap(claimsOf)) mounted.add(key);
  for (const object of world.live) {
    if (object.kind !== "Pod" || !named.has(identityOf(object))) continue;
    const owner = controllerOf(object);
    related.push(keyOfRef(owner));
    for (const key of mountsOfPod(object)) mounted.add(key);
  }
  const sets = chosen.flatMap(({ listed }) => (listed && knownItems(listed.claimTemplates).length > 0 ? listed : NONE));
  const formerClaims = new Set(
    world.live.flatMap((volume) => {
      const claim = volume.kind === "PersistentVolume" && named.has(identityOf(volume)) && known(volume.claimRef);
      return claim ? keyOf(claim) : NONE;
    }),
  );
  for (const claim of world.live) {
    if (claim.kind !== CLAIM) continue;
    for (const user of named.has(identityOf(claim))
      ? inventory.livePods.mounting(keyOf(claim)).map(controllerOf)
      : NONE)
      related.push(keyOfRef(user));
    const volume = keyWithKind("PersistentVolume", { namespace: "", name: claim.volumeName ?? "" });
    if (
      mounted.has(keyOf(claim)) ||
      named.has(volume) ||
      formerClaims.has(keyOf(claim)) ||
      sets.some((set) => couldMakeClaim(set, claim))
    )
      related.push(identityOf(claim));
  }
  return related;
}
