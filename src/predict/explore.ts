import { NONE } from "../model/collections";
import { isPlaceholder } from "../model/objects";
import { hasStorage, type Workload } from "../model/workload";
import type { Change } from "../model/world";
import type { Cluster } from "./cluster/cluster";
import { isAltered, isCreated, type Slot } from "./cluster/inventory";
import { nextRolloutFault } from "./diagnose/conflicts";
import { CONSEQUENCE, Diagnosis } from "./diagnose/diagnosis";
import { bypassFault, emptyClassFault } from "./diagnose/intent";
import { constraintFault, unschedulable } from "./diagnose/placement";
import { type Doubt, DOUBTS, unknownFields } from "./doubts";
import { isSure, Outcomes } from "./outcomes";
import { type ClaimSite, siteOf, victimOf } from "./problem";
import { hasPodRules } from "./scenario/neighbours";
import type { Scenario } from "./scenario/scenario";
import { apply, settle } from "./simulate/apply";
import { explore } from "./simulate/chance";
import { Filters } from "./simulate/filters";
import { loadPresent } from "./simulate/present";
import { type ClaimState, type Fault, type Hindrance, Run, type WorkloadState } from "./simulate/run";
import { UNTRIED_HOST } from "./simulate/scheduler";
import { type ApplyVerdict, bothVerdicts, eitherVerdict } from "./verdicts";

const MOST_RUNS = 600;
const FEWEST_RUNS = 4;
/** Roughly, filter calls for one scenario. It depends on nothing outside it, so a verdict does not vary with the plan's size. */
const MOST_WORK = 200_000;

/** Follows a scenario through the ways in which it can go. */
export function exploreScenario(
  cluster: Cluster,
  scenario: Scenario,
  hindrances: ReadonlyMap<Change, Hindrance>,
): Outcomes {
  const outcomes = new Outcomes();
  const { steps, podCount, pods, claims, volumes } = scenario;
  const size = steps.length + claims.length + volumes.length + pods.length + podCount;
  const work = size * 10 + (scenario.hasPodRules ? podCount * (podCount + pods.length) : 0);
  const isComplete = explore(Math.max(FEWEST_RUNS, Math.min(MOST_RUNS, MOST_WORK / work)), (chance) => {
    const run = new Run(cluster, scenario, chance, hindrances);
    loadPresent(run);
    settle(run);
    const wasStuck =
      run.pendingPods.size + run.openClaims.size > 0
        ? new Set<unknown>([...[...run.pendingPods].map(({ owner }) => owner?.slot), ...run.openClaims])
        : undefined;
    apply(run);
    outcomes.runs++;
    new Verdicts(run, outcomes, wasStuck).record();
  });
  const address = (scenario.workloads[0] ?? scenario.claims[0])?.writer?.resource.address;
  if (!isComplete && address) outcomes.addGaps([DOUBTS.sampled], address);
  return outcomes;
}

/** Reads the end of one run. */
class Verdicts {
  private diagnosis: Diagnosis;
  private readonly judged = new Set<string>();
  /** The claims and workloads that are well in this run, but only as far as is known. */
  private doubted?: Set<string>;

  constructor(
    private readonly run: Run,
    private readonly outcomes: Outcomes,
    private readonly wasStuck: ReadonlySet<unknown> | undefined,
  ) {
    this.diagnosis = new Diagnosis(run);
  }

  record(): void {
    const { run } = this;
    const { claims, workloads } = run.scenario;
    for (const slot of claims)
      if (slot.planned && slot.writer) this.judgePlannedClaim(slot, siteOf(slot.planned), slot.writer);
    const isCronJob = ({ planned }: Slot<Workload>): boolean => planned?.apiKind === "CronJob";
    for (const slot of workloads) this.judgeMounts(slot);
    for (const slot of workloads) if (!isCronJob(slot)) this.judgeWorkload(slot);
    this.judgeApply();
    if (!workloads.some(isCronJob)) return;
    run.phase = "later";
    settle(run);
    this.diagnosis = new Diagnosis(run);
    for (const slot of workloads.filter(isCronJob)) this.judgeWorkload(slot);
  }

  private judgePlannedClaim(slot: Slot, site: ClaimSite, { resource }: Change): void {
    const state = this.run.claims.get(slot.key);
    const unwritten =
      isCreated(slot) && !state?.isNew && (!state || slot.remover) ? this.diagnosis.ofUnwritten(slot) : undefined;
    if (state && !unwritten) this.judgeClaim(state, resource.address, isAltered(slot));
    else this.addStuckClaim(slot.key, site, resource.address, unwritten ?? CONSEQUENCE);
  }

  /** Claims that a workload makes, or mounts without the plan declaring them. */
  private judgeMounts(slot: Slot<Workload>): void {
    const { run } = this;
    const { planned, writer } = slot;
    if (!planned || !writer) return;
    const { address } = writer.resource;
    const judge = (key: string): void => {
      const state = this.judged.has(key) ? undefined : run.claims.get(key);
      if (state) this.judgeClaim(state, address, isAltered(slot) && state.isNew);
    };
    for (const { mounts } of run.workloads.get(slot)?.pods ?? NONE) for (const { key } of mounts) judge(key);
    for (const volume of planned.pod.volumes)
      if (volume.type === "claim") judge(`${planned.namespace}/${volume.claimName}`);
    for (const [key, { site, fault }] of run.refusedClaims ?? NONE)
      if (site.maker?.resource === writer.resource) this.addStuckClaim(key, site, address, fault);
  }

  private addStuckClaim(key: string, site: ClaimSite, address: string, fault: Fault): void {
    this.judged.add(key);
    this.outcomes.addClaim(key, {
      site,
      address,
      verdict: isSure(fault) ? "stuck" : "unknown",
      className: site.claim.className ?? null,
      volume: null,
      provisioned: false,
    });
    this.outcomes.addFault(fault, { victim: victimOf(site), isNews: true, isFatal: true });
  }

  private judgeClaim(state: ClaimState, address: string, isChanged: boolean): void {
    const { run, outcomes } = this;
    const { key, info, volume } = state;
    this.judged.add(key);
    const fault = this.diagnosis.ofClaim(state);
    const doubts = volume || !info ? state.doubts : [...state.doubts, ...info.doubts];
    if (fault)
      outcomes.addFault(fault, {
        victim: victimOf(state),
        isNews: isChanged || !this.wasStuck?.has(state),
        isFatal: true,
      });
    const notice =
      state.isNew && fault?.cause?.kind !== "empty-class"
        ? (emptyClassFault(run, state, false) ?? bypassFault(run, state))
        : undefined;
    if (notice) outcomes.addFault(notice, { victim: victimOf(state), isNews: true, isFatal: false });
    const isDoubted = fault ? !isSure(fault) : doubts.length > 0;
    if (isDoubted) {
      outcomes.addGaps(fault?.cause ? NONE : (fault?.doubts ?? doubts), address);
      (this.doubted ??= new Set()).add(key);
    }
    const name = volume?.volume?.name ?? (volume && !state.isNew ? state.claim.volumeName : undefined);
    const className = info ? info.name : state.doubts.includes(DOUBTS.foreignClaim) ? undefined : "";
    outcomes.addClaim(key, {
      site: state,
      address,
      verdict: isDoubted ? "unknown" : fault ? "stuck" : volume ? "binds" : "waits",
      className: className === undefined || isPlaceholder(className) ? null : className,
      volume: name === undefined || isPlaceholder(name) || fault ? null : name,
      provisioned: state.isNew && !isDoubted && volume !== undefined && !volume.volume,
    });
  }

  private judgeWorkload(slot: Slot<Workload>): void {
    const { run, outcomes, diagnosis } = this;
    const { planned, writer } = slot;
    if (!planned || !writer) return;
    const state = run.workloads.get(slot);
    const fault = diagnosis.ofUnwritten(slot) ?? (state ? diagnosis.ofWorkload(state) : CONSEQUENCE);
    const doubts = fault?.doubts ?? (state ? this.doubtsOf(state) : NONE);
    const isDoubted = fault ? !isSure(fault) : doubts.length > 0;
    const sighting = {
      victim: victimOf(planned),
      isNews: isAltered(slot) || !this.wasStuck?.has(slot),
      isFatal: true,
      isLenient: planned.unknown.length > 0,
    };
    const isOutOfScope = fault?.doubts.includes(DOUBTS.noStorage) && run.scenario.isBystander;
    if (fault && !isOutOfScope) outcomes.addFault(fault, sighting);
    if (isDoubted && (hasStorage(planned) || fault)) {
      outcomes.addGaps(fault?.cause && !isOutOfScope ? NONE : doubts, writer.resource.address);
      (this.doubted ??= new Set()).add(slot.key);
    }
    outcomes.addWorkload(slot, isDoubted ? "unknown" : fault ? "stuck" : "runs");
    if (fault || !state || !isAltered(slot) || !hasStorage(planned)) return;
    for (const notice of this.noticesOf(state)) outcomes.addFault(notice, { ...sighting, isFatal: false });
  }

  private doubtsOf({ workload, pods }: WorkloadState): readonly Doubt[] {
    const { run } = this;
    const doubts = [...unknownFields(workload)];
    const { schedulerName = "default-scheduler" } = workload.pod;
    if (schedulerName !== "default-scheduler") doubts.push(DOUBTS.scheduler);
    if (run.scenario.isBystander ? hasPodRules(workload.pod) : workload.replicas > run.scenario.mostReplicas)
      doubts.push(DOUBTS.tooLarge);
    for (const { mounts, host, neededNewNode, live } of pods) {
      if (host === UNTRIED_HOST && !workload.pod.nodeName) doubts.push(DOUBTS.tooLarge);
      if (neededNewNode) doubts.push(DOUBTS.newNode);
      for (const { key } of live ? NONE : mounts) doubts.push(...(run.claims.get(key)?.doubts ?? NONE));
    }
    return doubts;
  }

  /** What is worth saying of a workload that runs. */
  private noticesOf(state: WorkloadState): Fault[] {
    const { run } = this;
    const { workload, pods, slot } = state;
    const notices: Fault[] = [];
    const pod = pods.find(({ neededNewNode }) => neededNewNode);
    if (pod?.neededNewNode)
      notices.push(
        constraintFault(
          run,
          { ...pod, host: undefined },
          new Filters(run, pod),
          unschedulable(run, { ...pod, host: undefined }, workload, pod.neededNewNode),
          [DOUBTS.newNode],
        ),
      );
    const next = nextRolloutFault(run, state);
    if (next && !slot.writer?.rollsOut) notices.push(next);
    const [template] = workload.claimTemplates;
    const first = template && isCreated(slot) ? run.claims.get(pods[0]?.mounts[0]?.key ?? "") : undefined;
    if (template && first?.isNew && first.info?.standing === "known" && !first.info.late && !first.volume?.volume)
      notices.push({
        cause: { kind: "brief-wait", workload, template, className: first.info.name },
        key: `brief ${slot.key}`,
        doubts: NONE,
      });
    return notices;
  }

  private judgeApply(): void {
    const { run, outcomes } = this;
    let verdict: ApplyVerdict = "succeeds";
    for (const step of run.scenario.steps) {
      const { change, slot } = step;
      const status = run.statuses.get(step);
      if (status === "done") {
        if (change.waits && step.verb !== "delete" && this.doubted?.has(slot.key))
          verdict = bothVerdicts(verdict, "unknown");
        const consumer = change.waits && step.verb === "create" ? run.claims.get(slot.key)?.boundFor?.slot : undefined;
        const creation =
          consumer && run.scenario.steps.find((other) => other.slot === consumer && other.verb !== "delete");
        if (
          creation &&
          creation.change.resource !== change.resource &&
          !step.after.some((group) => group.includes(creation))
        )
          (outcomes.concurrentWaits ??= new Map()).set(step, creation);
        continue;
      }
      const fault = this.diagnosis.ofStep(step) ?? CONSEQUENCE;
      const object = change.after ?? change.before;
      if (!fault.doubts.includes(DOUBTS.noStorage) || !run.scenario.isBystander)
        outcomes.addFault(fault, { victim: object && victimOf(object), isNews: true, isFatal: true });
      if (status === undefined || (status !== "waiting" && run.hindrances.get(change)?.when === "unreached")) continue;
      outcomes.addFailure(change.resource, fault);
      verdict = bothVerdicts(verdict, !isSure(fault) ? "unknown" : status === "waiting" ? "hangs" : "fails");
    }
    outcomes.apply = eitherVerdict(outcomes.apply, verdict);
  }
}
