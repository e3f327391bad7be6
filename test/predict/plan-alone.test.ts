import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { analyze } from "../../src/analyze";

const alone = (name) => analyze(JSON.parse(readFileSync(join(__dirname, "../cases", name, "plan.json"), "utf8")));
const verdicts = ({ claims }) => Object.fromEntries(claims.map(({ name, verdict }) => [name, verdict]));

it("does not call a claim stuck on the strength of an assumed binding mode", () => {
  expect(verdicts(alone("node-name-beside-default-class"))).toEqual({ "data-app-0": "stuck", "logs-app-0": "unknown" });
  expect(verdicts(alone("deadlock-beside-default-class"))).toEqual({ data: "unknown", logs: "stuck" });
});

it("does not promise that a claim of an unknown class can grow", () => {
  const { apply, findings, notChecked } = alone("grow-in-a-class-outside-the-plan");
  expect([apply, findings]).toEqual(["unknown", []]);
  expect(notChecked.map(({ message }) => message)).toContainEqual(expect.stringContaining("allows expansion"));
});

it("does not take a volume name in the state for a binding", () => {
  expect(verdicts(alone("grow-while-named-volume-is-too-small"))).toEqual({ data: "stuck" });
});

it("lists an ephemeral claim as lost, and accepts it", () => {
  expect(alone("ephemeral-volume-replaced-with-pod").dataLoss).toMatchObject([{ name: "app-data", accepted: true }]);
});

it("does not promise that a node of the kind that a pod asks for exists", () => {
  const { findings, workloads } = alone("local-volume-with-excluded-zone");
  expect([findings, workloads[0].verdict]).toEqual([[], "unknown"]);
});

it("is no surer of a late claim than of its pod's other claims", () => {
  expect(verdicts(alone("late-claim-beside-classless-one"))["data-app-0"]).toBe("unknown");
});

it("does not say that a claim binds when the state shows that it has not", () => {
  expect(verdicts(alone("pending-before-the-plan"))).toEqual({ data: "unknown" });
});
