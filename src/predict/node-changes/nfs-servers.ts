// An NFS server in the cluster keeps its volumes in an `emptyDir` or on a claim of its own, and either may go with a node.
import { NFS_SERVER } from "../../catalog/storage-systems";
import { valueIn } from "../../model/labels";
import { annotationOf, PROVISIONED_BY_ANNOTATION, sourceOf, type Volume } from "../../model/objects";
import { known, show } from "../../model/unknown";
import type { Pod } from "../../model/workload";
import { groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { controllerOf } from "../cluster/live-pods";
import { isRunning } from "./displaced";

export class NfsServers {
  /** The replicas of each, by the provisioner's name that its chart gives it. */
  private readonly byUsualName: ReadonlyMap<string, readonly Pod[]>;
  /** The replicas of the servers that were given another. */
  private readonly renamed: readonly Pod[];

  constructor({ inventory }: Cluster) {
    const pods = inventory.pods.filter((pod) => NFS_SERVER.runsIn(valueIn(pod.spec.labels, "chart")) && isRunning(pod));
    this.byUsualName = groupBy(pods, (pod) => NFS_SERVER.usualProvisioner(show(controllerOf(pod).name)));
    const classes = [...inventory.classes.values()].map(({ current }) => known(current?.provisioner));
    this.renamed = [...this.byUsualName].flatMap(([name, replicas]) => (classes.includes(name) ? NONE : replicas));
  }

  /** The pods of which one holds the volume's files. */
  of(volume: Volume): readonly Pod[] {
    if (this.byUsualName.size === 0 || !NFS_SERVER.exports(volume.name, sourceOf(volume)?.path)) return NONE;
    const provisioner = known(annotationOf(volume, PROVISIONED_BY_ANNOTATION));
    return provisioner ? (this.byUsualName.get(provisioner) ?? this.renamed) : NONE;
  }
}
