// The snapshot's StatefulSets, which make an evicted pod again.
import { valueIn } from "../../model/labels";
import { identityOf, type Key, keyOfRef } from "../../model/objects";
import { isUnknown } from "../../model/unknown";
import { firstOrdinalOf, type Pod, REVISION_LABEL, type Workload } from "../../model/workload";
import type { Cluster } from "../cluster/cluster";
import { controllerOf, ordinalOf } from "../cluster/live-pods";

export const revisionOf = ({ spec }: Pod): unknown => valueIn(spec.labels, REVISION_LABEL);

export class LiveSets {
  private readonly sets: ReadonlyMap<Key, Workload>;

  constructor({ world }: Cluster) {
    const sets = world.liveWorkloads.filter(({ apiKind }) => apiKind === "StatefulSet");
    this.sets = new Map(sets.map((set) => [identityOf(set), set]));
  }

  of(pod: Pod): Workload | undefined {
    return this.sets.size > 0 && pod.owners.length > 0 ? this.sets.get(keyOfRef(controllerOf(pod))) : undefined;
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
