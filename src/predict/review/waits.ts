import { NONE } from "../../model/collections";
import type { Claim } from "../../model/objects";
import type { Change } from "../../model/world";
import type { Cluster } from "../cluster/cluster";
import { DOUBTS } from "../doubts";
import { problemOf, type Problem, victimOf } from "../problem";
import type { Step } from "../scenario/steps";
import type { Hindrance } from "../simulate/run";

/** Terraform's default `-parallelism`. */
const SLOTS = 10;

/**
 * A waiting claim whose consumer does not depend on it binds only because Terraform creates both at once. That
 * fails if a hidden reference orders them after all, or if waiting claims take every slot.
 */
export function judgeConcurrentWaits(
  { world, classes }: Cluster,
  waits: ReadonlyMap<Step, Step>,
): { problems: Map<string, Problem>; hindrances: Map<Change, Hindrance> } {
  const problems = new Map<string, Problem>();
  const hindrances = new Map<Change, Hindrance>();
  const claims: Claim[] = [];
  for (const [{ change: waiter, slot }, { change: needs }] of waits) {
    if (waiter.after?.kind !== "PersistentVolumeClaim") continue;
    if (!world.order.mayHideDependency(needs.resource, waiter.resource)) {
      claims.push(waiter.after);
      continue;
    }
    const given = classes.likelyFor(waiter.after);
    const fault = { key: `deadlock ${slot.key}`, doubts: [DOUBTS.hiddenReference, ...(given?.doubts ?? NONE)] };
    problems.set(
      fault.key,
      problemOf(
        { kind: "deadlock", waiter, needs, path: NONE, given, isHidden: true },
        { doubts: fault.doubts, victims: [victimOf(waiter.after)] },
      ),
    );
    hindrances.set(needs, { when: "unreached", certain: true, fault });
  }
  const [first, ...others] = claims;
  if (!first) return { problems, hindrances };
  const fault = { key: "concurrent waits", doubts: classes.likelyFor(first)?.doubts ?? NONE };
  problems.set(
    fault.key,
    problemOf(
      { kind: "concurrent-waits", claims: [first, ...others], slots: SLOTS },
      { certain: false, doubts: fault.doubts, victims: claims.map(victimOf) },
    ),
  );
  for (const { change } of claims.length >= SLOTS ? waits.values() : NONE)
    if (!hindrances.has(change)) hindrances.set(change, { when: "unreached", certain: false, fault });
  return { problems, hindrances };
}
