import { join } from "node:path";
import { parseArgs } from "node:util";
import { describe, expect, it } from "vitest";
import { analyze } from "../src/analyze";
import { loadSource } from "../src/cli/source-files";
import { judge } from "./cluster/differential/judge";
import { alarmsOf, CASE_NAMES, CASES, headlinesOf, readJson } from "./support";

const LEAST_DECIDED = 0.85;

function optionsOf(args = []) {
  const { values } = parseArgs({
    args,
    options: { "volume-zones": { type: "string" }, "ignore-volume-az": { type: "string" } },
  });
  const ignores = values["ignore-volume-az"];
  return { volumeZones: values["volume-zones"]?.split(","), ignoreVolumeAz: ignores && ignores === "yes" };
}

const expectedOf = (name) => readJson(CASES, name, "expected.json");

async function reportOn(name, withSnapshot) {
  const plan = readJson(CASES, name, "plan.json");
  const source = await loadSource(plan, join(CASES, name));
  if (!withSnapshot) return analyze(plan, { source });
  return analyze(plan, { source, cluster: readJson(CASES, name, "cluster.json"), ...optionsOf(expectedOf(name).args) });
}

async function judgementsOf(name) {
  const { observed } = expectedOf(name);
  const report = await reportOn(name, true);
  // A recording lists only the workloads that came to exist.
  const workloads = report.workloads.filter((w) => `${w.kind}/${w.namespace}/${w.name}` in observed.workloads);
  const isSecondApply = "prior_state" in readJson(CASES, name, "plan.json");
  return judge({ ...report, workloads }, { ...observed, surprises: [], history: isSecondApply ? ["then"] : [] });
}

/** The worst severities that are right for each label. */
function fairSeverities({ outcome, fragile }, withSnapshot) {
  if (outcome === "healthy") return fragile ? ["none", "warning"] : ["none"];
  if (outcome === "risky") return ["warning"];
  return withSnapshot ? ["error"] : ["error", "warning"];
}

describe.each(CASE_NAMES)("%s", (name) => {
  const expected = expectedOf(name);
  const ways = [
    ["with the snapshot", true],
    ...(expected.outcome === "healthy" || expected.planAlone ? [["from the plan alone", false]] : []),
  ];

  it.each(ways)(`is ${expected.outcome} %s`, async (_, withSnapshot) => {
    const report = await reportOn(name, withSnapshot);
    const worst = alarmsOf(report)[0]?.severity ?? "none";
    expect(worst, headlinesOf(report).join("; ")).toBeOneOf(fairSeverities(expected, withSnapshot));
  });

  it("gets no verdict that disagrees with what happened", async () => {
    expect((await judgementsOf(name)).filter(({ result }) => result === "wrong")).toEqual([]);
  });
});

it("decides most verdicts where chance plays no part", async () => {
  const certain = CASE_NAMES.filter((name) => expectedOf(name).outcome !== "risky");
  const verdicts = (await Promise.all(certain.map(judgementsOf))).flat().filter(({ isVerdict }) => isVerdict);
  const decided = verdicts.filter(({ result }) => result !== "undecided");
  expect(decided.length / verdicts.length).toBeGreaterThanOrEqual(LEAST_DECIDED);
});

it.each(CASE_NAMES)("%s gets the same verdicts with its resources and objects in reverse order", (name) => {
  const [plan, cluster] = ["plan.json", "cluster.json"].map((file) => readJson(CASES, name, file));
  const verdicts = () => {
    const { apply, claims, workloads, findings } = analyze(plan, { cluster });
    const lines = [...claims, ...workloads].map(({ namespace, name, verdict }) => `${namespace}/${name} ${verdict}`);
    return [apply, ...lines.sort(), ...findings.map(({ severity, rule }) => `${severity} ${rule}`).sort()];
  };
  const forwards = verdicts();
  plan.resource_changes.reverse();
  cluster.items.reverse();
  expect(verdicts()).toEqual(forwards);
});
