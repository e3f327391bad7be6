// An NFS server in the cluster keeps its volumes in an `emptyDir` or on a claim of its own, and either may go with a node.
import { NFS_SERVER } from "../../catalog/storage-systems";
import { valueIn } from "../../model/labels";
import {
  annotatedRelease,
  annotationOf,
  PROVISIONED_BY_ANNOTATION,
  sourceOf,
  type StorageClass,
  type Volume,
} from "../../model/objects";
import { known, show } from "../../model/unknown";
import type { Pod } from "../../model/workload";
import { groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { controllerOf } from "../cluster/live-pods";
import { isRunning } from "./displaced";

export class NfsServers {
  /** The replicas of each. Without a name: those whose provisioner no class shows. */
  private readonly byProvisioner: ReadonlyMap<string | undefined, readonly Pod[]>;
  private readonly byUsualName: ReadonlyMap<string, readonly Pod[]>;

  constructor({ inventory }: Cluster) {
    const pods = inventory.pods.filter((pod) => NFS_SERVER.runsIn(valueIn(pod.spec.labels, "chart")) && isRunning(pod));
    const classes = [...inventory.classes.values()].flatMap(({ current }) => current ?? NONE);
    this.byUsualName = groupBy(pods, usualNameOf);
    this.byProvisioner = groupBy(pods, (pod) => known(classes.find((one) => isClassOf(pod, one))?.provisioner));
  }

  /** The pods of which one holds the volume's files. */
  of(volume: Volume): readonly Pod[] {
    if (this.byUsualName.size === 0 || !NFS_SERVER.exports(volume.name, sourceOf(volume)?.path)) return NONE;
    const name = known(annotationOf(volume, PROVISIONED_BY_ANNOTATION));
    if (!name) return NONE;
    return this.byProvisioner.get(name) ?? this.byUsualName.get(name) ?? this.byProvisioner.get(undefined) ?? NONE;
  }
}

const usualNameOf = (pod: Pod): string => NFS_SERVER.usualProvisioner(show(controllerOf(pod).name));

/** It has the provisioner's usual name, or the chart made it in the server's release. */
function isClassOf(pod: Pod, storageClass: StorageClass): boolean {
  const { name, namespace } = annotatedRelease(storageClass);
  const isOfRelease = namespace === pod.namespace && name === valueIn(pod.spec.labels, "release");
  return storageClass.provisioner === usualNameOf(pod) || (isOfRelease && storageClass.chart === NFS_SERVER.chart);
}
