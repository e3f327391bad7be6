import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { RULES } from "../../src/rules";

it.each(RULES.map(({ id }) => id))("%s has its own tests", (id) => {
  expect(existsSync(`test/rules/${id}.test.ts`)).toBe(true);
});
