import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { analyze } from "../../src/analyze";
import { outcome, plan, show } from "./outcomes";
import { schemaErrors } from "./schema";

const CASES = join(__dirname, "../cases");
const load = (name, file) => JSON.parse(readFileSync(join(CASES, name, file), "utf8"));

it.each(readdirSync(CASES).filter((name) => existsSync(join(CASES, name, "plan.json"))))(
  "the report of %s follows the schema, and its text has no hole",
  async (name) => {
    const shown = outcome(plan(analyze(load(name, "plan.json"), { cluster: load(name, "cluster.json") })));
    expect(schemaErrors(JSON.parse(await show("json", shown)))).toEqual([]);
    expect(await show("text", shown)).not.toMatch(/undefined|\[object |NaN|``/);
  },
);
