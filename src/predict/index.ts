import { addTo, NONE } from "../model/collections";
import type { Resource } from "../model/resource";
import { hasStorage, type Workload } from "../model/workload";
import { type Change, dependsOn, type Gap, type World } from "../model/world";
import { Cluster } from "./cluster/cluster";
import { Nodes } from "./cluster/nodes";
import { DOUBTS } from "./doubts";
import { exploreScenario } from "./explore";
import { type Failure, isSure, type Outcomes } from "./outcomes";
import { type Problem, problemOf, type Victim, victimOf } from "./problem";
import { type Loss, predictDeletions } from "./review/deletion";
import { findHazards } from "./review/hazards";
import { findRefusals } from "./review/refusals";
import { judgeConcurrentWaits } from "./review/waits";
import { type Scenario, scenariosOf } from "./scenario/scenario";
import type { Step } from "./scenario/steps";
import type { Settings } from "./settings";
import type { Hindrance } from "./simulate/run";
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
  const scenarios = scenariosOf(cluster, new Nodes(cluster));
  const hindrances = findRefusals(cluster);
  const hazards = findHazards(cluster, (change) => hindrances.has(change));
  const problems = new Problems();

  // Each scenario is first followed on its own, so that one run finds the faults behind other faults too.
  const outcomes = scenarios.map((scenario) => exploreScenario(cluster, scenario, hindrances));
  const failures = failuresOutside(scenarios, hindrances, problems);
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
    scenarios.forEach((scenario, index) => {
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

  const deletions = predictDeletions(cluster);
  // A new address for one object both loses its data and races with itself. One `moved` block mends both.
  const successors = new Set(
    deletions.losses.flatMap(
      ({ removal, accepted }) => (!accepted && "successor" in removal && removal.successor) || [],
    ),
  );
  const isToldAsLoss = ({ cause }: Problem): boolean =>
    cause.kind === "already-exists" && successors.has(cause.change.resource);
  const prediction: Prediction = {
    apply,
    claims: [],
    workloads: [],
    losses: deletions.losses,
    problems: [...problems.list().filter((problem) => !isToldAsLoss(problem)), ...hazards, ...deletions.problems],
    gaps: [...deletions.gaps],
  };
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
  scenarios: readonly Scenario[],
  refusals: ReadonlyMap<Change, Hindrance>,
  problems: Problems,
): Failure[] {
  const followed = new Set(
    refusals.size > 0
      ? scenarios.flatMap(({ steps }) => steps.map(({ change }) => change.after?.kind !== "Namespace" && change))
      : NONE,
  );
  return [...refusals].flatMap(([change, { certain, fault }]) => {
    if (followed.has(change) || !fault.cause) return [];
    problems.addAll(new Map([[fault.key, problemOf(fault.cause, { certain, doubts: fault.doubts })]]));
    return { resource: change.resource, certain, fault };
  });
}

/** Finds the failure that keeps Terraform from a resource. A dependency on a block is one on all its instances. */
function unreachedFinder(
  { order }: World,
  failures: readonly Failure[],
): (resource: Resource, own: ReadonlySet<Resource>) => Hindrance | undefined {
  const byBlock = new Map<string, Failure[]>();
  const weight = (failure: Failure): number => Number(failure.certain) + 2 * Number(isSure(failure.fault));
  for (const failure of failures.toSorted((a, b) => weight(b) - weight(a)))
    addTo(byBlock, failure.resource.block, failure);
  return (resource, own) => {
    let worst: Failure | undefined;
    for (const block of order.dependencies(resource).keys()) {
      const failure = byBlock
        .get(block)
        ?.find((candidate) => !own.has(candidate.resource) && dependsOn(order, resource, candidate.resource));
      if (failure && (!worst || weight(failure) > weight(worst))) worst = failure;
    }
    return (
      worst && {
        when: "unreached",
        certain: worst.certain,
        fault: { key: worst.fault.key, doubts: worst.fault.doubts },
      }
    );
  };
}

/** One cause is one problem, however many scenarios meet it. */
class Problems {
  private readonly byKey = new Map<string, { problem: Problem; victims: Map<string, Victim> }>();

  addAll(problems: ReadonlyMap<string, Problem> | undefined): void {
    for (const [key, problem] of problems ?? NONE) {
      const known = this.byKey.get(key);
      const isGraver =
        known &&
        ((problem.certain && !known.problem.certain) ||
          (known.problem.preexisting && !problem.preexisting) ||
          problem.doubts.length < known.problem.doubts.length);
      if (!known) this.byKey.set(key, { problem, victims: new Map() });
      else if (isGraver && (known.problem.preexisting || !problem.preexisting)) known.problem = problem;
      for (const victim of problem.victims) this.addVictim(key, victim);
    }
  }

  addVictim(key: string, victim: Victim): void {
    this.byKey.get(key)?.victims.set(`${victim.kind}/${victim.namespace}/${victim.name}`, victim);
  }

  list(): Problem[] {
    return Array.from(this.byKey.values(), ({ problem, victims }) => ({ ...problem, victims: [...victims.values()] }));
  }
}
