// What removing Longhorn, Rook, an NFS server or a driver's records does to the volumes that it holds.
import { annotationOf, keyOf, parameterOf, PROVISIONED_BY_ANNOTATION, sourceOf } from "../../model/objects";
import type { Uninstall } from "../../model/storage-systems";
import { known } from "../../model/unknown";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { Doubt } from "../../model/doubt";
import { doubtsOf } from "../doubts";
import { type ClaimInstance, type Problem, problemOf, refOf } from "../problem";
import { existingClaims, hasData, removedClaims, volumeEntryOf } from "../review/removals";
import { type ApplyVerdict, bothVerdicts } from "../verdicts";
import { removedCluster } from "./cluster-removal";
import { lossOfUnlistedClaims } from "./deletions";
import type { NodeEffects } from "./fate";
import { deletedRecords } from "./volume-records";

type Effects = NodeEffects & { readonly problems: readonly Problem[] };

const notConfirmedByHand = ({ system }: Uninstall): Doubt => ({
  assumption: "nobody has confirmed the uninstall in the cluster by hand",
  message: `${system}'s settings in the cluster are not known`,
});

/** An uninstall says more than that a driver goes, so its problem takes the place of that one. */
export function withUninstalls<T extends Effects>(cluster: Cluster, effects: T): T {
  const ofSystems = cluster.world.storageSystems?.uninstalls ?? NONE;
  const uninstalls = [...ofSystems, ...deletedRecords(cluster, ofSystems)];
  if (uninstalls.length === 0 || removedCluster(cluster)) return effects;
  const existing = existingClaims(cluster);
  const deleted = removedClaims(cluster, existing);
  const lost = [...effects.lost];
  const affected = effects.affected.filter((one) => !ofSystems.some(({ resource }) => resource === one.resource));
  const sure = uninstalls.filter(({ assumption }) => !assumption);
  const problems = effects.problems.filter(
    ({ cause }) =>
      cause.kind !== "driver-removed" || !sure.some(({ driver }) => cause.driverRemoval.driver.endsWith(driver)),
  );
  for (const uninstall of uninstalls) {
    const { outcome, resource } = uninstall;
    const pvcs = [...existing.values()].filter((pvc) => hasData(pvc) && isHeldBy(cluster, pvc, uninstall));
    const removal = { how: "uninstall", resource, uninstall } as const;
    if (outcome === "erases" || outcome === "abandons") {
      const certain = outcome === "erases" && uninstall.server !== "perhaps-restarted";
      const doubts = doubtsOf(uninstall);
      for (const pvc of pvcs) lost.push({ pvc, removal, certain: certain && doubts.length === 0, doubts });
      if (pvcs.length === 0 && !cluster.isClosed("PersistentVolumeClaim")) problems.push(lossOfUnlistedClaims(removal));
      continue;
    }
    const staying = pvcs.filter((pvc) => !deleted.has(keyOf(pvc)));
    for (const pvc of staying) affected.push({ pvc, fate: "unknown", resource });
    const claims = staying.map(refOf);
    // While it holds claims, a flag that was set by hand only makes it worse.
    const doubts = claims.length === 0 ? [notConfirmedByHand(uninstall)] : NONE;
    if (claims.length > 0 || outcome === "refused")
      problems.push(problemOf({ kind: "uninstall-blocked", uninstall, claims }, { doubts, affected: claims }));
  }
  return { ...effects, lost, affected, problems };
}

/** What the uninstalls that do not go through make of the apply. */
export function applyAfterUninstalls(problems: readonly Problem[]): ApplyVerdict {
  return problems.reduce((verdict: ApplyVerdict, { cause, doubts }) => {
    if (cause.kind !== "uninstall-blocked") return verdict;
    const { outcome, isAwaited } = cause.uninstall;
    const own = outcome === "refused" ? "fails" : isAwaited ? "hangs" : "succeeds";
    return bothVerdicts(verdict, doubts.length > 0 ? "unknown" : own);
  }, "succeeds");
}

function isHeldBy(cluster: Cluster, pvc: ClaimInstance, { driver, clusterId, server }: Uninstall): boolean {
  const { className } = pvc.claim;
  const { storageClass } =
    (className === undefined ? cluster.classes.likelyFor(pvc.claim) : cluster.classes.formerly(className)) ?? {};
  const volume = volumeEntryOf(cluster, pvc)?.current;
  // Its volumes are plain NFS ones. One that was made by hand may be on any server, whatever its class.
  if (server) return (volume ? annotationOf(volume, PROVISIONED_BY_ANNOTATION) : storageClass?.provisioner) === driver;
  const source = sourceOf(volume);
  const ofClass = storageClass && parameterOf(storageClass, "clusterID");
  const isOfOtherCluster = clusterId !== undefined && ofClass !== undefined && ofClass !== clusterId;
  return !isOfOtherCluster && (known(source ? source.driver : storageClass?.provisioner)?.endsWith(driver) ?? false);
}
