import { NONE } from "../model/collections";
import { isPlaceholder } from "../model/objects";
import { hasStorage, type Workload } from "../model/workload";
import type { Change } from "../model/world";
import { isAltered, isCreated, type Slot } from "./cluster/inventory";
import { CONSEQUENCE, Diagnosis } from "./diagnose/diagnosis";
import { bypassFault, emptyClassFault } from "./diagnose/intent";
import { noticesOf } from "./diagnose/notices";
import { type Doubt, DOUBTS, unknownFields } from "./doubts";
import { isSure, type Outcomes } from "./outcomes";
import { type ClaimSite, siteOf, victimOf } from "./problem";
import { hasPodRules } from "./scenario/neighbours";
import type { Step } from "./scenario/steps";
import { settle } from "./simulate/apply";
import { awaitsConsumer, type ClaimState, type Fault, type Run, type WorkloadState } from "./simulate/run";
import { type ApplyVerdict, bothVerdicts, eitherVerdict } from "./verdicts";

/** Reads the end of one run. */
export class Judge {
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
    // A pod that cannot be made may still have had claims made for it.
    if (run.workloads.get(slot)?.fault)
      for (const { key, maker } of run.claims.values()) if (maker?.resource === writer.resource) judge(key);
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
    // That a claim waits for its stuck pod at all may rest on an assumed binding mode.
    const isDoubted = fault
      ? !isSure(fault) || (awaitsConsumer(state) && info?.standing === "assumed")
      : doubts.length > 0;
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
    for (const notice of noticesOf(run, state)) outcomes.addFault(notice, { ...sighting, isFatal: false });
  }

  private doubtsOf({ workload, pods }: WorkloadState): readonly Doubt[] {
    const { run } = this;
    const doubts = [...unknownFields(workload)];
    const { schedulerName = "default-scheduler" } = workload.pod;
    if (schedulerName !== "default-scheduler") doubts.push(DOUBTS.scheduler);
    if (run.scenario.isBystander ? hasPodRules(workload.pod) : workload.replicas > run.scenario.mostReplicas)
      doubts.push(DOUBTS.tooLarge);
    for (const { mounts, doubt, live } of pods) {
      if (doubt) doubts.push(doubt);
      for (const { key } of live ? NONE : mounts) doubts.push(...(run.claims.get(key)?.doubts ?? NONE));
    }
    return doubts;
  }

  /** The claim bound for a pod that Terraform created while it was already waiting. */
  private noteConcurrentWait(step: Step): void {
    const consumer = this.run.claims.get(step.slot.key)?.boundFor?.slot;
    const creation = consumer && this.diagnosis.writeStepOf(consumer);
    if (!creation || creation.change.resource === step.change.resource) return;
    if (!step.after.some((group) => group.includes(creation)))
      (this.outcomes.concurrentWaits ??= new Map()).set(step, creation);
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
        if (change.waits && step.verb === "create") this.noteConcurrentWait(step);
        continue;
      }
      const fault = this.diagnosis.ofStep(step) ?? CONSEQUENCE;
      const object = change.after ?? change.before;
      if (!fault.doubts.includes(DOUBTS.noStorage) || !run.scenario.isBystander)
        outcomes.addFault(fault, { victim: object && victimOf(object), isNews: true, isFatal: true });
      if (status === undefined || (status !== "waiting" && run.hindrances.get(change)?.when === "unreached")) continue;
      outcomes.addFailure(change.resource, fault);
      if (!fault.cause) outcomes.addGaps(fault.doubts, change.resource.address);
      verdict = bothVerdicts(verdict, !isSure(fault) ? "unknown" : status === "waiting" ? "hangs" : "fails");
    }
    outcomes.apply = eitherVerdict(outcomes.apply, verdict);
  }
}
