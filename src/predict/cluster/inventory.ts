import {
  identityOf,
  type Key,
  keyIn,
  keyOf,
  type Kind,
  type KubeObject,
  type NamespacedName,
  type ObjectOf,
  type StorageClass,
  type Volume,
} from "../../model/objects";
import { alters, creates, removes } from "../../model/resource";
import { knownItems, type Name } from "../../model/unknown";
import type { Pod } from "../../model/workload";
import type { Change, World } from "../../model/world";
import { getOrMake, NONE } from "../../util/collections";
import { LivePods } from "./live-pods";

/** One object's identity across the apply. Several resources may speak of it, as after a rename without `moved`. */
export interface Entry<T extends KubeObject = KubeObject> extends NamespacedName {
  readonly key: Key;
  /** Before the apply: what the cluster shows, else what the state holds. */
  readonly current?: T;
  readonly live?: T;
  /** After the apply, as a resource declares it. */
  readonly planned?: T;
  /** The change that leaves `planned`, and the one that deletes `current`. */
  readonly writer?: Change<T>;
  readonly remover?: Change<T>;
}

type Draft = { -readonly [K in keyof Entry]: Entry[K] };

class Entries<T extends KubeObject> extends Map<Key, Entry<T>> {
  named(name: Name | undefined, namespace: Name = ""): Entry<T> | undefined {
    return name === undefined ? undefined : this.get(keyIn(namespace, name));
  }
}

type Store<K extends Kind> = ReadonlyMap<Key, Entry<ObjectOf<K>>> & Pick<Entries<ObjectOf<K>>, "named">;

/** Every object of one cluster, by kind and name. Nothing changes it once objects are being followed. */
export class Inventory {
  private readonly stores = new Map<Kind, Entries<KubeObject>>();
  private readonly entries = new Map<KubeObject, Entry>();
  readonly claims = this.store("PersistentVolumeClaim");
  readonly volumes = this.store("PersistentVolume");
  readonly classes = this.store("StorageClass");
  readonly attributesClasses = this.store("VolumeAttributesClass");
  readonly workloads = this.store("Workload");
  readonly namespaces = this.store("Namespace");
  readonly drivers = this.store("CSIDriver");
  readonly quotas = this.store("ResourceQuota");
  readonly limitRanges = this.store("LimitRange");
  readonly snapshots = this.store("VolumeSnapshot");
  readonly snapshotClasses = this.store("VolumeSnapshotClass");
  readonly nodes = this.store("Node");
  readonly csiNodes = this.store("CSINode");
  readonly pods: readonly Pod[];
  readonly livePods: LivePods;

  /** `shipped` are the classes that come with the cluster. `isNew`: this apply creates it. */
  constructor({ live, changes }: World, shipped: readonly StorageClass[], isNew: boolean) {
    this.pods = live.filter((object) => object.kind === "Pod");
    this.livePods = new LivePods(this.pods);
    for (const object of live) {
      const entry = object.kind === "Pod" ? undefined : this.draftOf(object);
      if (entry) entry.current = entry.live = object;
    }
    for (const change of changes) if (!change.resource.deposed) this.add(change);
    // A deposed object that has a living namesake is only a stale entry in the state.
    for (const change of changes)
      if (change.resource.deposed && change.before && !this.entryOf(change.before).planned) this.add(change);
    for (const storageClass of shipped) {
      const entry = this.draftOf(storageClass);
      // On a cluster that has been in use, a shipped class that the plan creates was evidently deleted.
      if (isNew || !isCreated(entry)) entry.current ??= storageClass;
    }
    this.completeWorkloads();
  }

  /** An audit learns from the inventory which objects to follow, and declares those before it follows any. */
  declare(changes: readonly Change[]): void {
    for (const change of changes) this.add(change);
    this.completeWorkloads();
  }

  private completeWorkloads(): void {
    for (const entry of this.workloads.values()) {
      // A snapshot may list no workloads, but their pods prove them.
      if (!entry.current && entry.planned && this.livePods.ownedBy(entry.planned).length > 0)
        (entry as Draft).current = entry.planned;
      for (const { namespace, pod } of versionsOf(entry))
        for (const volume of knownItems(pod.volumes))
          if (volume.type === "claim")
            this.draftAt("PersistentVolumeClaim", keyIn(namespace, volume.claimName), namespace, volume.claimName);
    }
  }

  /** For an object of the world that this was built from. */
  entryOf<T extends KubeObject>(object: T): Entry<T> {
    return (this.entries.get(object) ?? this.draftOf(object)) as Entry<T>;
  }

  /** The volume that the snapshot shows the claim bound to. */
  liveVolumeOf(claim: Key): Volume | undefined {
    return this.volumes.named(this.claims.get(claim)?.live?.volumeName)?.live;
  }

  private store<K extends Kind>(kind: K): Store<K> {
    return getOrMake(this.stores, kind, () => new Entries()) as unknown as Store<K>;
  }

  private draftOf(object: KubeObject): Draft {
    const key = object.kind === "Workload" || object.kind === "Other" ? identityOf(object) : keyOf(object);
    const entry = this.draftAt(object.kind, key, object.namespace, object.name);
    this.entries.set(object, entry);
    return entry;
  }

  private draftAt(kind: Kind, key: Key, namespace: Name, name: Name): Draft {
    return getOrMake(this.store(kind) as Entries<KubeObject>, key, () => ({
      key,
      namespace,
      name,
      current: undefined,
      live: undefined,
      planned: undefined,
      writer: undefined,
      remover: undefined,
    }));
  }

  private add(change: Change): void {
    const { before, after, action } = change;
    const old = before && this.draftOf(before);
    const entry = after && (after === before ? old : this.draftOf(after));
    if (old) {
      old.current = old.live ? { ...old.live, resource: change.resource } : (old.current ?? before);
      // Under the same name, `create_before_destroy` fails at the create and never gets to the delete.
      if (removes(action) && (action !== "replace-create-first" || entry !== old)) old.remover = change;
    }
    if (!entry) return;
    const rival = entry.writer;
    // `removed` with `import` hands an object over: the forgetting resource has no say in it.
    if (rival && action === "forget") return;
    // A second create fails on the object that the first resource has.
    if (rival && rival.action !== "forget" && creates(action)) return;
    entry.planned = after;
    entry.writer = change;
  }
}

/** The object after the apply. For one that the plan leaves alone, the cluster knows best. */
export function finalOf<T extends KubeObject>(entry: Entry<T> | undefined): T | undefined {
  if (!entry) return undefined;
  if (entry.writer && alters(entry.writer.action)) return entry.planned;
  return entry.remover ? undefined : (entry.current ?? entry.planned);
}

export function isCreated({ writer }: Entry): boolean {
  return writer !== undefined && creates(writer.action);
}

export function isAltered({ writer, remover }: Entry): boolean {
  return remover !== undefined || (writer !== undefined && alters(writer.action));
}

/** The distinct forms that the object has before, during and after the apply. */
export function versionsOf<T extends KubeObject>({ current, planned }: Entry<T>): readonly T[] {
  if (!current) return planned ? [planned] : NONE;
  return planned && planned !== current ? [current, planned] : [current];
}

export function namespaceOf({ namespace }: Entry): Name {
  return namespace;
}
