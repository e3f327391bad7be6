import { NONE } from "../../model/collections";
import { identityOf, type Kind, keyOf, type KubeObject, type ObjectOf } from "../../model/objects";
import { alters, creates, removes } from "../../model/resource";
import type { Pod } from "../../model/workload";
import type { Change, World } from "../../model/world";

/** One object's identity across the apply. Several resources may speak of it, as after a rename without `moved`. */
export interface Slot<T extends KubeObject = KubeObject> {
  readonly key: string;
  /** Before the apply: what the cluster shows, else what the state holds. */
  current?: T;
  live?: T;
  /** After the apply, as a resource declares it. */
  planned?: T;
  /** The change that leaves `planned`, and the one that deletes `current`. */
  writer?: Change<T>;
  remover?: Change<T>;
}

type Shelf<K extends Kind> = Map<string, Slot<ObjectOf<K>>>;

/** Every object of one cluster, by kind and name. */
export class Inventory {
  readonly claims: Shelf<"PersistentVolumeClaim"> = new Map();
  readonly volumes: Shelf<"PersistentVolume"> = new Map();
  readonly classes: Shelf<"StorageClass"> = new Map();
  readonly workloads: Shelf<"Workload"> = new Map();
  readonly namespaces: Shelf<"Namespace"> = new Map();
  readonly drivers: Shelf<"CSIDriver"> = new Map();
  readonly quotas: Shelf<"ResourceQuota"> = new Map();
  readonly limitRanges: Shelf<"LimitRange"> = new Map();
  readonly nodes: Shelf<"Node"> = new Map();
  readonly csiNodes: Shelf<"CSINode"> = new Map();
  readonly others: Shelf<"Other"> = new Map();
  readonly pods: Pod[] = [];
  private readonly slots = new Map<KubeObject, Slot>();
  private readonly shelves: Record<Kind, Map<string, Slot>> = {
    Pod: new Map(),
    PersistentVolumeClaim: this.claims,
    PersistentVolume: this.volumes,
    StorageClass: this.classes,
    Workload: this.workloads,
    Namespace: this.namespaces,
    CSIDriver: this.drivers,
    ResourceQuota: this.quotas,
    LimitRange: this.limitRanges,
    Node: this.nodes,
    CSINode: this.csiNodes,
    Other: this.others,
  };

  constructor({ live, changes }: World) {
    for (const object of live) {
      if (object.kind === "Pod") this.pods.push(object);
      else {
        const slot = this.slotOf(object);
        slot.current = slot.live = object;
      }
    }
    for (const change of changes) if (!change.resource.deposed) this.add(change);
    // A deposed object that has a living namesake is only a stale entry in the state.
    for (const change of changes)
      if (change.resource.deposed && change.before && !this.slotOf(change.before).planned) this.add(change);
  }

  slotOf<T extends KubeObject>(object: T): Slot<T> {
    let slot = this.slots.get(object);
    if (!slot) {
      const key = object.kind === "Workload" || object.kind === "Other" ? identityOf(object) : keyOf(object);
      this.slots.set(object, (slot = slotIn(this.shelves[object.kind], key)));
    }
    return slot as Slot<T>;
  }

  private add(change: Change): void {
    const { before, after, action } = change;
    if (before) {
      const slot = this.slotOf(before);
      slot.current = slot.live ? { ...slot.live, resource: change.resource } : (slot.current ?? before);
      // Under the same name, `create_before_destroy` fails at the create and never gets to the delete.
      const isReached = action !== "replace-create-first" || !after || this.slotOf(after) !== slot;
      if (removes(action) && isReached) slot.remover = change;
    }
    if (!after) return;
    const slot = this.slotOf(after);
    const rival = slot.writer;
    // `removed` with `import` hands an object over: the forgetting resource has no say in it.
    if (rival && action === "forget") return;
    // A second create fails on the object that the first resource has.
    if (rival && rival.action !== "forget" && creates(action)) return;
    slot.planned = after;
    slot.writer = change;
  }
}

export function slotIn<T extends KubeObject>(shelf: Map<string, Slot<T>>, key: string): Slot<T> {
  let slot = shelf.get(key);
  if (!slot)
    shelf.set(
      key,
      (slot = { key, current: undefined, live: undefined, planned: undefined, writer: undefined, remover: undefined }),
    );
  return slot;
}

/** The object after the apply. For one that the plan leaves alone, the cluster knows best. */
export function finalOf<T extends KubeObject>(slot: Slot<T> | undefined): T | undefined {
  if (!slot) return undefined;
  if (slot.writer && alters(slot.writer.action)) return slot.planned;
  return slot.remover ? undefined : (slot.current ?? slot.planned);
}

export function isCreated({ writer }: Slot): boolean {
  return writer !== undefined && creates(writer.action);
}

export function isAltered({ writer, remover }: Slot): boolean {
  return remover !== undefined || (writer !== undefined && alters(writer.action));
}

/** The distinct forms that the object has before, during and after the apply. */
export function versionsOf<T extends KubeObject>({ current, planned }: Slot<T>): readonly T[] {
  if (!current) return planned ? [planned] : NONE;
  return planned && planned !== current ? [current, planned] : [current];
}

export function namespaceOf({ current, planned }: Slot): string {
  return (current ?? planned)?.namespace ?? "";
}
