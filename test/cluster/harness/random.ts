import { createHash } from "node:crypto";

/** Choices that depend on nothing but the seed and their order. */
export class Random {
  private drawn = 0;

  constructor(private readonly seed: string) {}

  chance = (probability: number) => this.next() < probability;

  pick = <T>(choices: readonly T[]): T => choices[Math.floor(this.next() * choices.length)];

  /** At least one of the choices, in their order. */
  some<T>(choices: readonly T[]): T[] {
    const certain = this.pick(choices);
    return choices.filter((choice) => choice === certain || this.chance(0.35));
  }

  weighted<T>(choices: readonly (readonly [weight: number, choice: T])[]): T {
    return this.pick(choices.flatMap(([weight, choice]) => Array<T>(weight).fill(choice)));
  }

  private next() {
    return createHash("sha256").update(`${this.seed}:${this.drawn++}`).digest().readUInt32BE() / 2 ** 32;
  }
}
