// The snapshot's StatefulSets, which make an evicted pod again.
import { valueIn } from "../../model/labels";
import { identityOf, type Key, keyOfRef } from "../../model/objects";
import { isUnknown, knownItems } from "../../model/unknown";
import {
  firstOrdinalOf,
  ordinalsOf,
  type Pod,
  REVISION_LABEL,
  templateClaimName,
  type Workload,
} from "../../model/workload";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { controllerOf, ordinalOf } from "../cluster/live-pods";
import type { ObjectRef } from "../problem";

const MOST_REPLICAS = 1000;

export const revisionOf = ({ spec }: Pod): unknown => valueIn(spec.labels, REVISION_LABEL);

export class LiveSets {
  private readonly sets: ReadonlyMap<Key, Workload>;

  constructor(private readonly cluster: Cluster) {
    const sets = cluster.world.liveWorkloads.filter(({ apiKind }) => apiKind === "StatefulSet");
    this.sets = new Map(sets.map((set) => [identityOf(set), set]));
  }

  of(pod: Pod): Workload | undefined {
    return this.sets.size > 0 && pod.owners.length > 0 ? this.sets.get(keyOfRef(controllerOf(pod))) : undefined;
  }

  /** Its set makes no pod while one with a lower number is not ready. That is the default, where the set is not seen. */
  isInOrder(pod: Pod): boolean {
    return this.afterApply(pod)?.podManagementPolicy !== "Parallel";
  }

  /** The claims of the replicas that cannot be made again while this pod waits. */
  claimsBehind(pod: Pod): ObjectRef[] {
    const set = this.afterApply(pod);
    if (set?.apiKind !== "StatefulSet" || !this.isInOrder(pod)) return NONE;
    const own = ordinalOf(pod, set);
    return ordinalsOf(set, MOST_REPLICAS)
      .filter((ordinal) => ordinal > own)
      .flatMap((ordinal) => knownItems(set.claimTemplates).map((template) => templateClaimName(template, set, ordinal)))
      .map((name) => ({ kind: "PersistentVolumeClaim", namespace: set.namespace, name }));
  }

  private afterApply(pod: Pod): Workload | undefined {
    const entry = this.cluster.inventory.workloads.get(keyOfRef(controllerOf(pod)));
    return entry ? entry.planned : this.of(pod);
  }

  /**
   * The pod's set, if it would make the pod from a newer template: under `OnDelete`, or in a rollout. Otherwise the pod
   * shows more than the template does, since admission may have added to it.
   */
  withNewerTemplate(pod: Pod): Workload | undefined {
    const set = this.of(pod);
    if (!set?.updateRevision || set.updateRevision === revisionOf(pod) || isUnknown(set.strategy)) return undefined;
    const partition = set.strategy.type === "RollingUpdate" ? set.strategy.partition : 0;
    return ordinalOf(pod, set) >= firstOrdinalOf(set) + partition ? set : undefined;
  }
}
