import { type Key, keyOfRef } from "../model/objects";
import { show } from "../model/unknown";
import { NONE } from "../util/collections";
import { type Cause, type CauseOf, type ObjectRef, type Problem, problemOf } from "./problem";

/** One cause is one problem, however many scenarios meet it. */
export class ProblemSet {
  private readonly byKey = new Map<string, { problem: Problem; affected: Map<Key, ObjectRef> }>();

  addAll(problems: ReadonlyMap<string, Problem> | undefined): void {
    for (const [key, problem] of problems ?? NONE) {
      const known = this.byKey.get(key);
      const isGraver =
        known &&
        ((problem.certain && !known.problem.certain) ||
          (known.problem.preexisting && !problem.preexisting) ||
          problem.doubts.length < known.problem.doubts.length);
      if (!known) this.byKey.set(key, { problem, affected: new Map() });
      else if (isGraver && (known.problem.preexisting || !problem.preexisting)) known.problem = problem;
      for (const ref of problem.affected) this.addAffected(key, ref);
    }
  }

  addAffected(key: string, ref: ObjectRef): void {
    this.byKey.get(key)?.affected.set(keyOfRef(ref), ref);
  }

  list(): Problem[] {
    return Array.from(this.byKey.values(), ({ problem, affected }) => ({
      ...problem,
      affected: [...affected.values()],
    }));
  }
}

/** Drops what another problem already says, and better. */
export function withoutRepeats(problems: readonly Problem[]): Problem[] {
  const told = new Set<unknown>();
  for (const { cause } of problems) {
    // A new address for one object both loses its data and races with itself. One `moved` block mends both.
    if (cause.kind === "data-loss" && !cause.accepted && "successor" in cause.removal)
      told.add(cause.removal.successor);
    if (isOfClass(cause) && cause.pvc) told.add(`${cause.kind} ${show(cause.storageClass.name)}`);
  }
  return problems.filter(({ cause }) =>
    cause.kind === "already-exists"
      ? !told.has(cause.change.resource)
      : !isOfClass(cause) || cause.pvc || !told.has(`${cause.kind} ${show(cause.storageClass.name)}`),
  );
}

/** These are told of a class alone only where no claim meets them. */
function isOfClass(cause: Cause): cause is CauseOf<"zone-mismatch" | "class-parameter"> {
  return cause.kind === "zone-mismatch" || cause.kind === "class-parameter";
}

/** The causes that say what becomes of data, and not whether the apply works. */
export const OF_FATES: ReadonlySet<Cause["kind"]> = new Set([
  "data-loss",
  "host-path-lost",
  "volume-retained",
  "claims-left-behind",
  "fate-unknown",
] as const);

/** Whoever plans a destroy means to delete things, and needs telling only once. */
export function withOneWarningOfLoss(problems: readonly Problem[]): Problem[] {
  const losses = problems.flatMap(({ cause }) => (cause.kind === "data-loss" && !cause.accepted ? cause : []));
  const claims = losses.flatMap((loss) => loss.claims);
  const others = problems.filter(({ cause }) => !OF_FATES.has(cause.kind));
  const affected = claims.map((claim) => ({ ...claim, resource: undefined }));
  const stranded = losses.flatMap((loss) =>
    loss.removal.how === "cluster" && !loss.removal.deletes ? loss.claims : NONE,
  );
  return losses.length > 0 ? [problemOf({ kind: "destroy", claims, stranded }, { affected }), ...others] : others;
}
