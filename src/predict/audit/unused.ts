import { keyIn, keyOf } from "../../model/objects";
import { joinNames, knownItems, show } from "../../model/unknown";
import { hasOrdinal, mountedClaims } from "../../model/workload";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { CauseOf } from "../problem";
import { mountsOfPod } from "./workloads";

/** The bound claims that no pod mounts, and that no workload would mount, even one that is scaled to zero. */
export function unusedClaims(cluster: Cluster): CauseOf<"claim-unused">[] {
  const workloads = cluster.world.liveWorkloads;
  const { livePods, pods, volumes, claims } = cluster.inventory;
  const unmounted = [...claims.values()]
    .filter(({ key }) => livePods.mounting(key).length === 0)
    .flatMap(({ live }) => (live?.phase === "Bound" && !live.terminating ? live : NONE));
  if (unmounted.length === 0 || !cluster.isClosed("Pod")) return NONE;
  const wanted = new Set([
    ...workloads.flatMap(mountedClaims),
    ...pods.filter(({ phase }) => phase === "Terminating").flatMap(mountsOfPod),
  ]);
  const setsByPrefix = new Map(
    workloads.flatMap((set) =>
      knownItems(set.claimTemplates).map(({ name }) => [keyIn(set.namespace, joinNames(name, set.name)), set] as const),
    ),
  );
  return unmounted.flatMap((claim) => {
    const [, prefix = "", ordinal] = /^(.+)-(\d+)$/.exec(show(claim.name)) ?? [];
    const leftBy = setsByPrefix.get(keyIn(claim.namespace, prefix));
    if (wanted.has(keyOf(claim)) || (leftBy && (leftBy.replicas === 0 || hasOrdinal(leftBy, Number(ordinal)))))
      return NONE;
    return { kind: "claim-unused", claim, volume: volumes.named(claim.volumeName)?.live, leftBy } as const;
  });
}
