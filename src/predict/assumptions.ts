import { identityOf, type Key, keyOfRef, keyWithKind } from "../model/objects";
import type { Change, Delivery } from "../model/world";
import { NONE } from "../util/collections";
import { assumptionsIn, DOUBTS } from "./doubts";
import type { Prediction } from "./prediction";
import type { Cause, Problem } from "./problem";
import { OF_FATES } from "./problem-set";

/** The causes that compare an object with what it was. A loss of data carries its own doubts. */
const OF_BEFORE: ReadonlySet<Cause["kind"]> = new Set([
  "immutable",
  "cannot-grow",
  "forced-update",
  "rollout-blocked",
  "single-writer",
  "delete-blocked",
] as const);

/** A failure is no surer than the carrier's account of the objects that it takes down. */
export function withAssumptions(prediction: Prediction, changes: readonly Change[]): Prediction {
  const deliveries = new Map<Key, Delivery>();
  for (const { before, after = before, delivery } of changes)
    if (after && (delivery.assumptionAfter ?? delivery.assumptionBefore)) deliveries.set(identityOf(after), delivery);
  if (deliveries.size === 0) return prediction;

  const doubted = new Set<Key>();
  const problems = prediction.problems.map((problem): Problem => {
    const { kind } = problem.cause;
    const keys = OF_FATES.has(kind) ? NONE : problem.affected.map(keyOfRef);
    const assumption = keys.flatMap((key) => {
      const delivery = deliveries.get(key);
      return delivery?.assumptionAfter ?? ((OF_BEFORE.has(kind) && delivery?.assumptionBefore) || []);
    });
    for (const key of assumption.length > 0 ? keys : NONE) doubted.add(key);
    return { ...problem, doubts: [...problem.doubts, ...assumption.map(DOUBTS.ofCarrier)] };
  });
  if (doubted.size === 0) return prediction;
  const withheld = <T extends { readonly verdict: string }>(row: T, key: Key): T =>
    row.verdict === "stuck" && doubted.has(key) ? { ...row, verdict: "unknown" } : row;
  const isSure = ({ cause, preexisting, doubts }: Problem): boolean =>
    !preexisting && !OF_FATES.has(cause.kind) && assumptionsIn(doubts).length === 0;
  return {
    ...prediction,
    problems,
    apply: prediction.apply === "succeeds" || problems.some(isSure) ? prediction.apply : "unknown",
    claims: prediction.claims.map((row) => withheld(row, keyWithKind("PersistentVolumeClaim", row.pvc))),
    workloads: prediction.workloads.map((row) => withheld(row, identityOf(row.workload))),
  };
}
