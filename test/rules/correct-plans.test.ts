import { describe, expect, it } from "vitest";
import { CORRECT_PLANS } from "./correct-plans";
import { alarmsOf, aws, DEFAULT_CLASS, node, reportOf, times } from "../support";

describe.each([
  ["from the plan alone", () => ({})],
  ["with a snapshot", (existing) => ({ cluster: aws(DEFAULT_CLASS, existing) })],
  [
    "with a snapshot of nodes that autoscale",
    (existing) => ({ cluster: aws(DEFAULT_CLASS, existing), options: { autoscaling: true } }),
  ],
  [
    "with a snapshot of many nodes",
    (existing) => ({
      cluster: aws(
        DEFAULT_CLASS,
        existing,
        times(30, (n) => node(`more${n}`, "a")),
      ),
    }),
  ],
])("%s", (_, knowing) => {
  it.each(Object.keys(CORRECT_PLANS))("%s is quiet", (name) => {
    const [plan, existing = [], beside] = CORRECT_PLANS[name];
    const report = reportOf({ plan, beside, ...knowing(existing) });
    expect(alarmsOf(report).map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`)).toEqual([]);
    expect(report.dataLoss).toEqual([]);
    expect(report.apply).toBeOneOf(["succeeds", "unknown"]);
  });
});
