import { valueIn } from "../../model/labels";
import {
  identityOf,
  type Key,
  keyIn,
  keyOfRef,
  keyWithKind,
  type NamespacedName,
  type Owner,
} from "../../model/objects";
import { joinNames, known, knownItems, type Name, show } from "../../model/unknown";
import { ordinalsOf, type Pod, type PodVolume, templateClaimName, type Workload } from "../../model/workload";
import { addTo, NONE, once } from "../../util/collections";

/** The claim that a pod's volume stands for. An inline disk has none, and goes by its own name. */
export function mountName(volume: PodVolume, podName: Name): Name {
  if (volume.type === "disk") return volume.source.handle ?? volume.name;
  return volume.type === "claim" ? volume.claimName : joinNames(podName, volume.name);
}

/** What a pod's volume holds on to: a claim's key, or an inline disk's. */
export function mountKey(volume: PodVolume, namespace: Name, podName: Name): Key {
  const name = mountName(volume, podName);
  return volume.type === "disk"
    ? keyWithKind(`:${volume.source.type}`, { namespace: "", name })
    : keyIn(namespace, name);
}

const MOST_OPERATED_REPLICAS = 1000;

/** The ordinal of each replica, by the key of its first claim. */
function firstClaimKeys(set: Workload): Map<Key, number> {
  const [template] = knownItems(set.claimTemplates);
  if (!template) return new Map();
  const ordinals = ordinalsOf(set, MOST_OPERATED_REPLICAS);
  return new Map(ordinals.map((ordinal) => [keyIn(set.namespace, templateClaimName(template, set, ordinal)), ordinal]));
}

/** A pod's name ends in its ordinal, unless an operator names it in another way. */
export function ordinalOf({ name, namespace, spec }: Pod, owner: Workload | undefined): number {
  const ordinals = owner?.operated && firstClaimKeys(owner);
  const [mounted] = ordinals
    ? knownItems(spec.volumes).flatMap((one) => ordinals.get(mountKey(one, namespace, name)) ?? [])
    : NONE;
  return mounted ?? Number(/\d+$/.exec(show(name))?.[0] ?? 0);
}

/** The snapshot's pods, by what ties them to the plan. */
export class LivePods {
  private readonly pods: readonly Pod[];
  private readonly byMount = new Map<Key, Pod[]>();

  constructor(all: readonly Pod[]) {
    this.pods = all.filter(({ phase }) => phase !== "Terminating");
    for (const pod of this.pods)
      for (const volume of knownItems(pod.spec.volumes))
        addTo(this.byMount, mountKey(volume, pod.namespace, pod.name), pod);
  }

  private readonly byOwner = once(() => {
    const index = new Map<Key, Pod[]>();
    for (const pod of this.pods) for (const owner of ownersOf(pod)) addTo(index, keyOfRef(owner), pod);
    return index;
  });

  ownedBy(workload: Workload): readonly Pod[] {
    if (this.pods.length === 0) return NONE;
    return this.byOwner().get(identityOf(workload)) ?? (workload.operated ? this.mountingClaimsOf(workload) : NONE);
  }

  /** Some operators give each replica a StatefulSet of its own, so that only its claims show whose a pod is. */
  private mountingClaimsOf(set: Workload): Pod[] {
    return [...firstClaimKeys(set).keys()].flatMap((key) => this.mounting(key));
  }

  /** The StatefulSet was deleted with `--cascade=orphan`. One that is made again adopts its pods. */
  areOrphansOf(workload: Workload): boolean {
    const pods = workload.apiKind === "StatefulSet" ? this.ownedBy(workload) : NONE;
    return pods.length > 0 && pods.every(({ owners }) => owners.length === 0);
  }

  mounting(key: Key): readonly Pod[] {
    return this.byMount.get(key) ?? NONE;
  }
}

/** A ReplicaSet or a Job that a controller made is named after it, with one suffix. */
const CONTROLLERS = new Map([
  ["ReplicaSet", "Deployment"],
  ["Job", "CronJob"],
]);

interface Controller extends NamespacedName {
  readonly kind: string;
}

/** What a person would call the pod's workload: its Deployment, not its ReplicaSet. */
export function controllerOf(pod: Pod): Controller {
  return ownersOf(pod).at(-1) as Controller;
}

function ownersOf({ owners, namespace, name, spec }: Pod): Controller[] {
  if (owners.length === 0) {
    const set = known(valueIn(spec.labels, "statefulset.kubernetes.io/pod-name"))?.replace(/-\d+$/, "");
    return [{ kind: "Pod", namespace, name }, ...(set ? [{ kind: "StatefulSet", namespace, name: set }] : NONE)];
  }
  return owners.flatMap((owner) => {
    const [direct, controller] = [{ kind: owner.kind, namespace, name: owner.name }, controllerNamedBy(owner)];
    return controller === owner ? [direct] : [direct, { kind: controller.kind, namespace, name: controller.name }];
  });
}

/** The Deployment or CronJob that made a pod's owner, or else the owner itself. */
export function controllerNamedBy(owner: Owner): Owner {
  const kind = CONTROLLERS.get(owner.kind);
  const isGenerated = kind === "Deployment" || (kind && /-\d{8,}$/.test(owner.name));
  return kind && isGenerated ? { kind, name: owner.name.replace(/-[^-]*$/, "") } : owner;
}
