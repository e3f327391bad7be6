import { type Claim, identityOf, type Key, keyOfRef, keyWithKind } from "../../model/objects";
import type { StandingCluster } from "../../model/standing";
import { known } from "../../model/unknown";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { Prediction } from "../prediction";
import { instanceOf, type Problem, problemOf, refOf } from "../problem";
import { ProblemSet } from "../problem-set";
import type { ClaimPrediction, ClaimVerdict, WorkloadVerdict } from "../verdicts";
import { followPresent, isSettled } from "./follow";
import { AT_RESTART } from "./restarts";
import { reviewClaims, reviewClasses, reviewVolumes } from "./review";
import { unexplained, waitsForConsumer } from "./unexplained";
import { unusedClaims } from "./unused";
import type { LiveWorkload } from "./workloads";

/** A prediction with no apply. Most of its workloads are known only by name. */
export interface Examination extends Omit<Prediction, "apply" | "workloads"> {
  readonly workloads: readonly { readonly workload: LiveWorkload; readonly verdict: WorkloadVerdict }[];
}

/** What is stuck in a cluster, what will be, and what is left over. */
export function examineCluster(
  cluster: Cluster,
  standing: StandingCluster,
  byKey: ReadonlyMap<Key, LiveWorkload>,
): Examination {
  const workloads = [...byKey.values()];
  const claims = standing.world.live.filter((object) => object.kind === "PersistentVolumeClaim");
  const volumes = standing.world.live.filter((object) => object.kind === "PersistentVolume");
  const unused = unusedClaims(cluster);
  const outcomes = followPresent(
    cluster,
    byKey,
    unused.map(({ claim }) => claim),
  );
  const followed = new ProblemSet();
  for (const outcome of outcomes) followed.addAll(outcome.problems());
  const ofClaims = reviewClaims(cluster, claims, byKey);
  const causes = [...followed.list(), ...ofClaims];
  const unknown = unexplained(cluster, standing, claims, workloads, affectedBy(causes.filter(isOfNow)));

  const awaited = new Set(causes.map(({ cause }) => cause.kind === "volume-released" && cause.volume.name));

  const verdicts = new Map<Key, ClaimVerdict | WorkloadVerdict>();
  for (const outcome of outcomes) {
    for (const { pvc, verdict } of outcome.claims.values())
      verdicts.set(keyWithKind("PersistentVolumeClaim", pvc), verdict);
    for (const { workload, verdict } of outcome.workloads.values()) verdicts.set(identityOf(workload), verdict);
  }
  const overdue = affectedBy(unknown.filter(({ cause }) => cause.kind === "cause-unknown" && cause.isOverdue));
  const held = affectedBy(ofClaims.filter(({ cause }) => cause.kind === "terminating" || cause.kind === "claim-lost"));
  const verdictOf = <V>(key: Key): V =>
    (held.has(key) ? "stuck" : overdue.has(key) ? "unknown" : (verdicts.get(key) ?? "unknown")) as V;
  const claimVerdict = (claim: Claim): ClaimVerdict => {
    if (claim.phase === "Bound" && !claim.terminating) return "binds";
    const verdict = verdictOf<ClaimVerdict>(identityOf(claim));
    return verdict === "binds" && waitsForConsumer(cluster, claim) ? "waits" : verdict;
  };
  const isUndecided = (address: string | undefined): boolean => {
    const workload = byKey.get(address as Key);
    return !workload || !isSettled(workload);
  };
  return {
    claims: claims.map((claim) => predictionOf(claim, claimVerdict(claim))),
    workloads: workloads.filter(isActive).map((workload) => ({
      workload,
      verdict: isSettled(workload) ? "runs" : verdictOf<WorkloadVerdict>(workload.key),
    })),
    fates: NONE,
    losses: NONE,
    problems: [
      ...causes,
      ...unknown,
      ...reviewClasses(cluster),
      ...unused.map((cause) => problemOf(cause, { affected: [refOf(cause.claim)] })),
      ...reviewVolumes(
        cluster,
        volumes.filter(({ name }) => !awaited.has(name)),
      ),
    ],
    // The first is told as a finding, and the kinds that a snapshot lacks are listed once.
    notChecked: outcomes
      .flatMap((outcome) => [...outcome.notChecked])
      .filter(({ id, address }) => id !== "still-pending" && id !== "needs-cluster" && isUndecided(address)),
  };
}

export function predictionOf(claim: Claim, verdict: ClaimVerdict): ClaimPrediction {
  return {
    pvc: instanceOf(claim),
    address: identityOf(claim),
    verdict,
    className: known(claim.className) ?? "",
    volume: (claim.phase === "Bound" && known(claim.volumeName)) || null,
    provisioned: false,
  };
}

/** Unlike a Job or a bare pod that has ended. */
function isActive({ listed, pods }: LiveWorkload): boolean {
  return listed !== undefined || pods.some(({ phase }) => phase === "Pending" || phase === "Running");
}

/** Unlike one that waits for the next rollout or restart. */
function isOfNow({ cause, doubts }: Problem): boolean {
  return !doubts.includes(AT_RESTART) && !(cause.kind === "single-writer" && cause.against.startsWith("next-revision"));
}

function affectedBy(problems: readonly Problem[]): Set<Key> {
  return new Set(problems.flatMap(({ affected }) => affected.map(keyOfRef)));
}
