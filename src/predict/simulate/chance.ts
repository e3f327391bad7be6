/** Decides what Terraform, the scheduler or a driver is free to decide. */
export interface Chance {
  /** An index below `count`. The first option should be the most benign. */
  pick(count: number): number;
}

export function choose<T>(chance: Chance, options: readonly T[]): T | undefined {
  return options.length > 1 ? options[chance.pick(options.length)] : options[0];
}

export function shuffled<T>(chance: Chance, items: Iterable<T>): T[] {
  const left = [...items];
  return left.length < 2
    ? left
    : Array.from(left).flatMap(() => left.splice(left.length > 1 ? chance.pick(left.length) : 0, 1));
}

/**
 * Calls `run` once for each way in which its choices can fall. If half of `mostRuns` does not cover them, the other
 * half is a seeded sample, and the result is false.
 */
export function explore(mostRuns: number, run: (chance: Chance) => void): boolean {
  const path: { taken: number; readonly count: number }[] = [];
  let depth = 0;
  const replay: Chance = { pick: (count) => (path[depth++] ??= { taken: 0, count }).taken };
  for (let runs = 0; runs < mostRuns / 2; runs++) {
    depth = 0;
    run(replay);
    let last = path.at(-1);
    for (; last && last.taken === last.count - 1; last = path.at(-1)) path.pop();
    if (!last) return true;
    last.taken++;
  }
  // Depth first varies only the last choices. The sample varies them all, each run with its own leaning to the first.
  let seed = 1;
  const random = (): number => (seed = (seed * 48271) % 2147483647) / 2147483647;
  for (let runs = 0; runs < mostRuns / 2; runs++) {
    const leaning = (runs % 3) * 0.3;
    run({ pick: (count) => (random() < leaning ? 0 : Math.floor(random() * count)) });
  }
  return false;
}
