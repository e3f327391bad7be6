import { NONE } from "../model/collections";
import { isPlaceholder } from "../model/objects";
import type { Resource } from "../model/resource";
import type { Workload } from "../model/workload";
import type { Gap } from "../model/world";
import type { Slot } from "./cluster/inventory";
import type { Doubt } from "./doubts";
import { type Cause, type Problem, type Victim } from "./problem";
import type { Fault } from "./simulate/run";
import type { Step } from "./scenario/steps";
import { type ApplyVerdict, type ClaimPrediction, eitherVerdict, type WorkloadVerdict } from "./verdicts";

interface Sightings {
  cause: Cause;
  runs: number;
  lastRun: number;
  /** Some victim is changed by the plan, or was well before it. */
  isNews: boolean;
  /** Something is stuck by it, as opposed to merely not as meant. */
  isFatal: boolean;
  /** An unknown value was read leniently, and may just as well rule the bad luck out. */
  isLenient: boolean;
  readonly doubts: Set<Doubt>;
  readonly victims: Map<string, Victim>;
}

interface Sighting {
  readonly victim?: Victim;
  readonly isNews: boolean;
  readonly isFatal: boolean;
  readonly isLenient?: boolean;
}

/** A resource that does not get applied, and so keeps Terraform from whatever depends on it. */
export interface Failure {
  readonly resource: Resource;
  readonly certain: boolean;
  readonly fault: Fault;
}

export function isSure({ doubts }: Fault): boolean {
  return !doubts.some(({ assumed }) => assumed);
}

/** What the runs of one scenario add up to. */
export class Outcomes {
  runs = 0;
  apply: ApplyVerdict | undefined;
  readonly claims = new Map<string, ClaimPrediction>();
  readonly workloads = new Map<Slot<Workload>, WorkloadVerdict>();
  /** Claims that Terraform waits for, each with the consumer that it must create meanwhile. */
  concurrentWaits?: Map<Step, Step>;
  gaps: readonly Gap[] = NONE;
  private sightings?: Map<string, Sightings>;
  private failures?: Map<Resource, { runs: number; lastRun: number; fault: Fault }>;
  private fatalRuns = 0;
  private lastFatalRun = 0;

  addClaim(key: string, seen: ClaimPrediction): void {
    const known = this.claims.get(key);
    if (!known) return void this.claims.set(key, seen);
    known.verdict = eitherVerdict(known.verdict, seen.verdict);
    if (known.className !== seen.className) known.className = null;
    if (known.volume !== seen.volume) known.volume = null;
    known.provisioned &&= seen.provisioned;
  }

  addWorkload(slot: Slot<Workload>, verdict: WorkloadVerdict): void {
    this.workloads.set(slot, eitherVerdict(this.workloads.get(slot), verdict));
  }

  addGaps(doubts: readonly Doubt[], address: string): void {
    for (const { gap: message } of doubts)
      if (!this.gaps.some((gap) => gap.message === message && gap.address === address))
        this.gaps = [...this.gaps.slice(-MOST_GAPS), { message, address }];
  }

  addFailure(resource: Resource, fault: Fault): void {
    const known = (this.failures ??= new Map()).get(resource) ?? { runs: 0, lastRun: 0, fault };
    if (known.lastRun !== this.runs)
      this.failures.set(resource, {
        runs: known.runs + 1,
        lastRun: this.runs,
        fault: isSure(known.fault) ? fault : known.fault,
      });
  }

  addFault(fault: Fault, { victim, isNews, isFatal, isLenient = false }: Sighting): void {
    const { cause, key, doubts } = fault;
    if (isFatal && isSure(fault) && this.lastFatalRun !== this.runs)
      [this.fatalRuns, this.lastFatalRun] = [this.fatalRuns + 1, this.runs];
    if (!cause) return;
    let seen = (this.sightings ??= new Map<string, Sightings>()).get(key);
    if (!seen)
      this.sightings.set(
        key,
        (seen = { cause, runs: 0, lastRun: 0, isNews, isFatal, isLenient, doubts: new Set(), victims: new Map() }),
      );
    if (seen.lastRun !== this.runs) [seen.runs, seen.lastRun] = [seen.runs + 1, this.runs];
    // The finding belongs where the plan changes something.
    if (isNews && !seen.isNews) [seen.cause, seen.isNews] = [cause, true];
    seen.isFatal ||= isFatal;
    seen.isLenient ||= isLenient;
    for (const doubt of doubts) seen.doubts.add(doubt);
    if (victim && !(victim.kind === "PersistentVolumeClaim" && isPlaceholder(victim.name) && seen.victims.size > 0))
      seen.victims.set(`${victim.kind}/${victim.namespace}/${victim.name}`, victim);
  }

  /** There is nothing to report but verdicts. */
  isUneventful(): boolean {
    return (
      this.apply === "succeeds" && !this.sightings && !this.failures && !this.concurrentWaits && this.gaps.length === 0
    );
  }

  failed(): Failure[] {
    return this.failures
      ? Array.from(this.failures, ([resource, { runs, fault }]) => ({ resource, certain: runs === this.runs, fault }))
      : NONE;
  }

  problems(): Map<string, Problem> | undefined {
    if (!this.sightings) return undefined;
    const fatal = [...this.sightings.values()].filter(({ isFatal }) => isFatal).sort((a, b) => b.runs - a.runs);
    // If every run ends badly, though by different causes, the commonest one says so.
    const inevitable = this.fatalRuns === this.runs ? fatal[0] : undefined;
    const problems = new Map<string, Problem>();
    for (const [key, seen] of this.sightings) {
      const certain = seen.runs === this.runs;
      const hasNoEscape = !certain && seen === inevitable;
      if (certain || hasNoEscape || !seen.isLenient)
        problems.set(key, {
          cause: seen.cause,
          certain,
          hasNoEscape,
          doubts: [...seen.doubts],
          preexisting: !seen.isNews,
          victims: [...seen.victims.values()],
        });
    }
    return problems;
  }
}

/** Of one scenario. The report names only a few addresses for each anyway. */
const MOST_GAPS = 200;
