import { type Key, keyOfRef } from "../model/objects";
import type { Resource } from "../model/resource";
import { statementOf } from "../model/sentence";
import { isUnknown } from "../model/unknown";
import type { Workload } from "../model/workload";
import { type Doubt, doubtAt } from "../model/doubt";
import { NONE } from "../util/collections";
import type { Entry } from "./cluster/inventory";
import { joinConditionals, type Conditional } from "./conditions";
import type { Cause, ObjectRef, Problem } from "./problem";
import type { Step } from "./scenario/steps";
import type { Failure } from "./simulate/run";
import { type ApplyVerdict, type ClaimPrediction, eitherVerdict, type WorkloadPrediction } from "./verdicts";

interface Occurrences {
  cause: Cause;
  runs: number;
  lastRun: number;
  /** Something affected is changed by the plan, or was well before it. */
  isNews: boolean;
  /** Something is stuck by it, as opposed to merely not as meant. */
  isFatal: boolean;
  /** An unknown value was read leniently, and may just as well rule the bad luck out. */
  isLenient: boolean;
  readonly doubts: Set<Doubt>;
  readonly affected: Map<Key, ObjectRef>;
}

interface Occurrence {
  readonly ref?: ObjectRef;
  readonly isNews: boolean;
  readonly isFatal: boolean;
  readonly isLenient?: boolean;
}

/** A resource that does not get applied, and so keeps Terraform from whatever depends on it. */
export interface FailedResource {
  readonly resource: Resource;
  readonly certain: boolean;
  readonly failure: Failure;
  /** In a release, it also keeps Helm from the later stages. */
  readonly stage: number;
}

export function isSure({ doubts }: Failure): boolean {
  return !doubts.some(({ assumption }) => assumption);
}

/** What the runs of one scenario add up to. */
export class Outcomes {
  runs = 0;
  apply: ApplyVerdict | undefined;
  applyConditional: Conditional<ApplyVerdict> | undefined;
  /** Some choice had more options than were tried. */
  isCutShort = false;
  readonly claims = new Map<Key, ClaimPrediction>();
  readonly workloads = new Map<Entry<Workload>, WorkloadPrediction>();
  /** Claims that Terraform waits for, each with the consumer that it must create meanwhile. */
  concurrentWaits?: Map<Step, Step>;
  private notCheckedByText?: Map<string, Doubt>;
  private occurrences?: Map<string, Occurrences>;
  private failedResources?: Map<Resource, { runs: number; lastRun: number; failure: Failure; stage: number }>;
  private fatalRuns = 0;
  private lastFatalRun = 0;

  addClaim(key: Key, seen: ClaimPrediction): void {
    const known = this.claims.get(key);
    if (!known) return void this.claims.set(key, seen);
    known.verdict = eitherVerdict(known.verdict, seen.verdict);
    if (known.className !== seen.className) known.className = null;
    if (known.volume !== seen.volume) known.volume = null;
    known.provisioned &&= seen.provisioned;
    known.conditional = joinConditionals(known.conditional, seen.conditional, eitherVerdict);
  }

  addWorkload(entry: Entry<Workload>, seen: WorkloadPrediction): void {
    const known = this.workloads.get(entry);
    if (!known) return void this.workloads.set(entry, seen);
    known.verdict = eitherVerdict(known.verdict, seen.verdict);
    known.conditional = joinConditionals(known.conditional, seen.conditional, eitherVerdict);
  }

  addApply(verdict: ApplyVerdict, conditional: Conditional<ApplyVerdict> | undefined): void {
    this.applyConditional =
      this.apply === undefined ? conditional : joinConditionals(this.applyConditional, conditional, eitherVerdict);
    this.apply = eitherVerdict(this.apply, verdict);
  }

  addNotChecked(doubts: readonly Doubt[], address: string): void {
    for (const doubt of doubts)
      (this.notCheckedByText ??= new Map()).set(`${address} ${statementOf(doubt.message)}`, doubtAt(doubt, address));
  }

  get notChecked(): Iterable<Doubt> {
    return this.notCheckedByText?.values() ?? NONE;
  }

  /** Too few runs were tried to say that anything always goes one way. */
  withholdVerdicts(): void {
    const doubted = <V extends string>(verdict: V): V | "unknown" => (verdict === "at-risk" ? verdict : "unknown");
    for (const claim of this.claims.values())
      Object.assign(claim, { verdict: doubted(claim.verdict), volume: null, conditional: undefined });
    for (const row of this.workloads.values())
      Object.assign(row, { verdict: doubted(row.verdict), conditional: undefined });
    this.applyConditional = undefined;
    if (this.apply === "succeeds") this.apply = "unknown";
  }

  addFailedResource(resource: Resource, failure: Failure, stage: number): void {
    const known = (this.failedResources ??= new Map()).get(resource) ?? { runs: 0, lastRun: 0, failure, stage };
    if (known.lastRun !== this.runs)
      this.failedResources.set(resource, {
        runs: known.runs + 1,
        lastRun: this.runs,
        failure: isSure(known.failure) ? failure : known.failure,
        stage: Math.max(stage, known.stage),
      });
  }

  addFailure(failure: Failure, { ref, isNews, isFatal, isLenient = false }: Occurrence): void {
    const { cause, key, doubts } = failure;
    if (isFatal && isSure(failure) && this.lastFatalRun !== this.runs)
      [this.fatalRuns, this.lastFatalRun] = [this.fatalRuns + 1, this.runs];
    if (!cause) return;
    let seen = (this.occurrences ??= new Map<string, Occurrences>()).get(key);
    if (!seen)
      this.occurrences.set(
        key,
        (seen = { cause, runs: 0, lastRun: 0, isNews, isFatal, isLenient, doubts: new Set(), affected: new Map() }),
      );
    if (seen.lastRun !== this.runs) [seen.runs, seen.lastRun] = [seen.runs + 1, this.runs];
    // The finding belongs where the plan changes something.
    if (isNews && !seen.isNews) [seen.cause, seen.isNews] = [cause, true];
    seen.isFatal ||= isFatal;
    seen.isLenient ||= isLenient;
    for (const doubt of doubts) seen.doubts.add(doubt);
    if (ref && !(ref.kind === "PersistentVolumeClaim" && isUnknown(ref.name) && seen.affected.size > 0))
      seen.affected.set(keyOfRef(ref), ref);
  }

  failed(): FailedResource[] {
    return this.failedResources
      ? Array.from(this.failedResources, ([resource, { runs, failure, stage }]) => ({
          resource,
          certain: runs === this.runs,
          failure,
          stage,
        }))
      : NONE;
  }

  problems(): Map<string, Problem> | undefined {
    if (!this.occurrences) return undefined;
    const fatal = [...this.occurrences.values()].filter(({ isFatal }) => isFatal).sort((a, b) => b.runs - a.runs);
    // If every run ends badly, though by different causes, the commonest one says so.
    const inevitable = this.fatalRuns === this.runs ? fatal[0] : undefined;
    const problems = new Map<string, Problem>();
    for (const [key, seen] of this.occurrences) {
      const certain = seen.runs === this.runs;
      const hasNoEscape = !certain && seen === inevitable;
      if (certain || hasNoEscape || !seen.isLenient)
        problems.set(key, {
          cause: seen.cause,
          certain,
          hasNoEscape,
          doubts: [...seen.doubts],
          preexisting: !seen.isNews,
          affected: [...seen.affected.values()],
        });
    }
    return problems;
  }
}
