import { expect, it } from "vitest";
import { explore, shuffled } from "../../src/predict/simulate/chance";

function orders(items, mostRuns) {
  const seen = [];
  const isComplete = explore(mostRuns, (chance) => seen.push(shuffled(chance, items).join("")));
  return { seen, isComplete };
}

it("tries each way once, the benign one first", () => {
  expect(orders(["a", "b", "c"], 100)).toEqual({ seen: ["abc", "acb", "bac", "bca", "cab", "cba"], isComplete: true });
});

it("samples the same ways every time when there are too many, early choices among them", () => {
  const { seen, isComplete } = orders([..."abcdefgh"], 200);
  expect([seen.length, isComplete]).toEqual([200, false]);
  expect(new Set(seen.map((order) => order[0])).size).toBe(8);
  expect(orders([..."abcdefgh"], 200).seen).toEqual(seen);
});
