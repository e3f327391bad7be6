// What the objects show by themselves, with no simulation.
import { type Claim, keyOf, keyOfRef, type Volume } from "../../model/objects";
import { compareKnown } from "../../model/quantity";
import { known } from "../../model/unknown";
import type { Pod } from "../../model/workload";
import { NONE } from "../../util/collections";
import { byDefaultPrecedence } from "../cluster/classes";
import type { Cluster } from "../cluster/cluster";
import { controllerOf } from "../cluster/live-pods";
import { type ObjectRef, type Problem, problemOf, refOf } from "../problem";
import { VolumeChanges } from "../review/resizes";
import type { LiveWorkload } from "./workloads";

export function reviewClaims(
  cluster: Cluster,
  claims: readonly Claim[],
  workloads: ReadonlyMap<string, LiveWorkload>,
): Problem[] {
  const volumeChanges = new VolumeChanges(cluster);
  const problems: Problem[] = [];
  for (const claim of claims) {
    const problem = claim.terminating
      ? heldClaim(cluster, claim, workloads)
      : claim.phase === "Lost"
        ? problemOf(
            { kind: "claim-lost", claim },
            { affected: [refOf(claim), ...usersOf(cluster, claim).map(controllerOf)] },
          )
        : isResizing(cluster, claim) && volumeChanges.ofUnfinishedResize(claim);
    if (problem) problems.push(problem);
  }
  return problems;
}

/** A static volume can be smaller than its claim from the start, but only a class that expands admits a resize. */
export function isResizing({ classes }: Cluster, { phase, request, capacity, className = "" }: Claim): boolean {
  return (
    phase === "Bound" &&
    compareKnown(request, capacity) > 0 &&
    classes.named(className).storageClass?.expandable === true
  );
}

const usersOf = ({ inventory }: Cluster, claim: Claim): readonly Pod[] => inventory.livePods.mounting(keyOf(claim));

/** The protection finalizer waits for every pod that has a node, finished ones too. */
function heldClaim(cluster: Cluster, claim: Claim, workloads: ReadonlyMap<string, LiveWorkload>): Problem | undefined {
  // The garbage collector is about to take the pods of a workload that was deleted along with its claim.
  const isGoing = (owner: ObjectRef): boolean =>
    cluster.world.closed.has(owner.kind) && owner.kind !== "Pod" && !workloads.get(keyOfRef(owner))?.listed;
  const users = usersOf(cluster, claim);
  const holders = users.filter((pod) => pod.spec.nodeName && (pod.owners.length === 0 || !isGoing(controllerOf(pod))));
  if (holders.length === 0) return undefined;
  const volume = cluster.inventory.volumes.named(claim.volumeName)?.live;
  const blocked = users.filter(({ phase }) => phase === "Pending").map(controllerOf);
  return problemOf(
    { kind: "terminating", subject: claim, holders: holders.map(refOf), volume },
    { affected: [refOf(claim), ...blocked] },
  );
}

export function reviewVolumes({ inventory }: Cluster, volumes: readonly Volume[]): Problem[] {
  return volumes.flatMap((volume) => {
    if (volume.phase === "Released" || volume.phase === "Failed") {
      // The driver is about to delete one that is not retained.
      const stays = volume.phase === "Failed" || (volume.reclaimPolicy === "Retain" && !volume.terminating);
      return stays ? problemOf({ kind: "volume-left-over", volume }, { affected: [refOf(volume)] }) : NONE;
    }
    const ref = volume.terminating ? known(volume.claimRef) : undefined;
    const claim = ref && inventory.claims.get(keyOf(ref))?.live;
    if (claim?.volumeName !== volume.name || claim.terminating) return NONE;
    const holders = [refOf(claim)];
    return problemOf(
      { kind: "terminating", subject: volume, holders, volume },
      { affected: [refOf(volume), ...holders] },
    );
  });
}

export function reviewClasses({ inventory }: Cluster): Problem[] {
  const [newest, ...others] = [...inventory.classes.values()]
    .flatMap(({ live }) => (live?.isDefault === true ? live : NONE))
    .sort(byDefaultPrecedence);
  if (!newest || others.length === 0) return NONE;
  return [problemOf({ kind: "several-defaults", newest, others }, { affected: [newest, ...others].map(refOf) })];
}
