import { asArray, dig } from "../read/json";

const LARGE_PLAN = 1000;

/**
 * A large plan is analyzed in about the time that V8 takes to optimize the analyzer. Without inlining, the optimized
 * code arrives sooner, and the compiler leaves the other core to the garbage collector. That saves about a fifth.
 */
export async function tuneFor(plan: unknown): Promise<void> {
  if (asArray(dig(plan, "resource_changes")).length >= LARGE_PLAN)
    (await import("node:v8")).setFlagsFromString("--no-turbo-inlining");
}
