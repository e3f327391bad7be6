import * as v from "valibot";
import { expect, it } from "vitest";
import { OPERATORS } from "../../src/catalog/operators";
import { operator } from "../../src/cli/control/catalog-schema";

it.each(OPERATORS)("the configuration can describe $kind of $group as the catalog does", (entry) => {
  expect(v.parse(operator, JSON.parse(JSON.stringify(entry)))).toEqual(entry);
});
