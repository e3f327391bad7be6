import { expect, it } from "vitest";
import { matches, matchesAny, oneOf } from "../../src/model/labels";

const labels = new Map([
  ["zone", "a"],
  ["cores", "10"],
]);

it.each([
  ["zone", "In", ["a", "b"], true],
  ["zone", "In", ["b"], false],
  ["pool", "In", [""], false],
  ["zone", "NotIn", ["a"], false],
  ["pool", "NotIn", ["a"], true],
  ["zone", "Exists", [], true],
  ["pool", "Exists", [], false],
  ["zone", "DoesNotExist", [], false],
  ["pool", "DoesNotExist", [], true],
  ["cores", "Gt", ["9"], true],
  ["cores", "Gt", ["10"], false],
  ["cores", "Lt", ["11"], true],
  ["zone", "Lt", ["11"], false],
  ["pool", "Lt", ["11"], false],
])("%s %s %j is %s", (key, operator, values, holds) => {
  expect(matches([{ key, operator, values }], labels)).toBe(holds);
});

it("needs every requirement of a term, and any one term", () => {
  const [right, wrong] = [oneOf("zone", ["a"]), oneOf("zone", ["b"])];
  expect(matchesAny([[right, wrong]], labels)).toBe(false);
  expect(matchesAny([[wrong], [right]], labels)).toBe(true);
});
