import { NONE } from "../model/collections";

import { hasStorage, type Workload } from "../model/workload";
import type { Change, Gap, World } from "../model/world";
import { Cluster } from "./cluster/cluster";
import { Nodes } from "./cluster/nodes";
import { DOUBTS } from "./doubts";
import { exploreScenario } from "./explore";
import { type Failure, isSure, type Outcomes } from "./outcomes";
import { type Problem, problemOf, victimOf } from "./problem";
import { ProblemSet, withoutRepeats } from "./problem-set";
import { type Loss, predictDeletions } from "./review/deletion";
import { findHazards } from "./review/hazards";
import { findRefusals } from "./review/refusals";
import { judgeConcurrentWaits } from "./review/waits";
import { type Group, groupsOf } from "./scenario/scenario";
import type { Step } from "./scenario/steps";
import type { Settings } from "./settings";
import type { Hindrance } from "./simulate/run";
import { Twins } from "./twins";
import { unreachedFinder } from "./unreached";
import { type ApplyVerdict, bothVerdicts, type ClaimPrediction, type WorkloadVerdict } from "./verdicts";

export interface Prediction {
  apply: ApplyVerdict;
  readonly claims: ClaimPrediction[];
  readonly workloads: { readonly workload: Workload; readonly verdict: WorkloadVerdict }[];
  readonly losses: readonly Loss[];
  readonly problems: Problem[];
  readonly gaps: Gap[];
}

/** What Terraform and one cluster's control plane will do. */
export function predict(world: World, settings: Settings): Prediction {
  const cluster = new Cluster(world, settings);
  const groups = groupsOf(cluster, new Nodes(cluster));
  const hindrances = findRefusals(cluster);
  const hazards = findHazards(cluster, (change) => hindrances.has(change));
  const problems = new ProblemSet();

  // Each scenario is first followed on its own, so that one run finds the faults behind other faults too.
  const twins = new Twins(cluster, hindrances);
  const outcomes = groups.map((group) => twins.outcomesOf(group));
  const failures = failuresOutside(groups, hindrances, problems);
  const waits = new Map<Step, Step>();
  let apply = failures.reduce(
    (verdict: ApplyVerdict, failure) => bothVerdicts(verdict, verdictOf(failure, "fails")),
    world.unseen.length > 0 ? "unknown" : "succeeds",
  );
  for (const outcome of outcomes) {
    apply = bothVerdicts(apply, outcome.apply ?? "succeeds");
    problems.addAll(outcome.problems());
    for (const failure of outcome.failed()) failures.push(failure);
    for (const [claim, consumer] of outcome.concurrentWaits ?? NONE) waits.set(claim, consumer);
  }
  const concurrent = judgeConcurrentWaits(cluster, waits);
  problems.addAll(concurrent.problems);
  for (const hindrance of concurrent.hindrances.values()) apply = bothVerdicts(apply, verdictOf(hindrance, "hangs"));

  // Then whatever Terraform never reaches, because of a failure elsewhere, is followed again for its verdicts.
  if (failures.length + concurrent.hindrances.size > 0) {
    const unreached = unreachedFinder(world, failures);
    groups.forEach((group, index) => {
      const scenario = group.scenario();
      const own = new Set(outcomes[index]?.failed().map(({ resource }) => resource));
      const blocked = new Map<Change, Hindrance>();
      for (const { change } of scenario.steps) {
        const outside = concurrent.hindrances.get(change) ?? unreached(change.resource, own);
        const hindrance = outside && (outside.certain || !hindrances.has(change)) ? outside : hindrances.get(change);
        if (hindrance) blocked.set(change, hindrance);
        const object = change.after;
        if (outside && object && object.kind !== "PersistentVolume")
          problems.addVictim(outside.fault.key, victimOf(object));
      }
      if ([...blocked.values()].some(({ when }) => when === "unreached"))
        outcomes[index] = exploreScenario(cluster, scenario, blocked);
    });
  }

  const { losses, gaps, problems: removals } = predictDeletions(cluster);
  const all = withoutRepeats([...problems.list(), ...hazards, ...removals]);
  const prediction: Prediction = { apply, claims: [], workloads: [], losses, problems: all, gaps: [...gaps] };
  for (const outcome of outcomes) collect(outcome, prediction);
  if (!cluster.isClosed("Node") && prediction.workloads.some(({ workload }) => hasStorage(workload)))
    prediction.gaps.push({ message: DOUBTS.nodes.gap });
  return prediction;
}

function collect({ claims, workloads, gaps }: Outcomes, prediction: Prediction): void {
  for (const claim of claims.values()) prediction.claims.push(claim);
  for (const [{ planned }, verdict] of workloads)
    if (planned) prediction.workloads.push({ workload: planned, verdict });
  for (const gap of gaps) prediction.gaps.push(gap);
}

function verdictOf({ certain, fault }: Failure | Hindrance, broken: ApplyVerdict): ApplyVerdict {
  return !isSure(fault) ? "unknown" : certain ? broken : "at-risk";
}

/** Refusals of what no scenario follows: classes, namespaces, policies, and an object's second resource. */
function failuresOutside(
  groups: readonly Group[],
  refusals: ReadonlyMap<Change, Hindrance>,
  problems: ProblemSet,
): Failure[] {
  const followed = new Set(
    refusals.size > 0
      ? groups.flatMap(({ scenario }) =>
          scenario().steps.map(({ change }) => change.after?.kind !== "Namespace" && change),
        )
      : NONE,
  );
  return [...refusals].flatMap(([change, { certain, fault }]) => {
    if (followed.has(change) || !fault.cause) return [];
    problems.addAll(new Map([[fault.key, problemOf(fault.cause, { certain, doubts: fault.doubts })]]));
    return { resource: change.resource, certain, fault };
  });
}
