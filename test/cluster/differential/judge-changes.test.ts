import { describe, expect, test } from "vitest";
import { judgeAudit } from "./judge-audit";
import { judgeFates } from "./judge-fates";
import { judgeNodeChange } from "./judge-nodes";

const DATA = { namespace: "n", name: "data" };
const REPORT = { claims: [], changes: [], dataLoss: [], findings: [] };

const claim = (uid = "1", storage = "1Gi") => ({
  kind: "PersistentVolumeClaim",
  metadata: { ...DATA, uid },
  spec: { resources: { requests: { storage } } },
});
const pod = (phase = "Running") => ({
  kind: "Pod",
  metadata: { namespace: "n", name: "app", ownerReferences: [{ uid: "set" }] },
  spec: { volumes: [{ persistentVolumeClaim: { claimName: "data" } }] },
  status: { phase },
});
const node = (name) => ({ kind: "Node", metadata: { name } });
const HOST_PATH = {
  kind: "PersistentVolume",
  metadata: { name: "disk" },
  spec: { hostPath: {}, claimRef: DATA },
  status: { phase: "Bound" },
};
const finding = (severity, rule = "some-rule") => ({
  findings: [{ severity, rule, affects: [{ kind: "PersistentVolumeClaim", ...DATA }] }],
});
const resultsOf = (judgements) => judgements.map(({ result }) => result);

describe("fates", () => {
  test.each([
    ["deleted", []],
    ["replaced", [claim("2"), pod()]],
    ["grown", [claim("1", "2Gi"), pod()]],
    ["left-behind", [claim()]],
    ["kept", [claim(), pod()]],
  ])("only %s is right where that happened", (happened, items) => {
    const snapshots = { snapshot: { items: [claim(), pod()] }, after: { items } };
    const isRight = (fate) => judgeFates({ changes: [{ ...DATA, fate }] }, snapshots)[0].result === "right";
    expect(["deleted", "replaced", "grown", "left-behind", "kept", "stranded"].filter(isRight)).toEqual([happened]);
  });
});

describe("node changes", () => {
  const [well, stuck] = [[pod()], [pod("Pending")]];
  test.each([
    ["a stranded pod in silence", {}, stuck, stuck, ["unannounced"]],
    ["a stranded pod with only a note", finding("note"), stuck, stuck, ["unannounced"]],
    ["a stranded pod with an error", finding("error"), stuck, stuck, ["right"]],
    ["a pod that cannot restart, in silence", {}, well, stuck, ["unannounced"]],
    ["a pod that cannot restart, with a warning", finding("warning"), well, stuck, ["right"]],
    ["an error for a pod that still runs", finding("error"), well, stuck, ["right", "false error"]],
  ])("%s", (_, report, after, restarted, expected) => {
    const snapshots = {
      snapshot: { items: well },
      after: { items: after },
      restarted: { items: restarted },
      undone: { items: well },
    };
    expect(resultsOf(judgeNodeChange({ ...REPORT, ...report }, snapshots))).toEqual(expected);
  });

  test.each([
    ["when the nodes change", stuck, ["unannounced"]],
    ["only at its restart, which no node has a part in", well, []],
  ])("a pod that the old nodes do not take back is stranded %s", (_, after, expected) => {
    const snapshots = {
      snapshot: { items: well },
      after: { items: after },
      restarted: { items: stuck },
      undone: { items: stuck },
    };
    expect(resultsOf(judgeNodeChange(REPORT, snapshots))).toEqual(expected);
  });

  test.each([
    ["old", []],
    ["new", ["unannounced"]],
  ])("a host path, with the %s node afterwards", (name, expected) => {
    const after = { items: [node(name)] };
    const snapshots = { snapshot: { items: [node("old"), HOST_PATH] }, after, restarted: after, undone: after };
    expect(resultsOf(judgeNodeChange(REPORT, snapshots))).toEqual(expected);
  });
});

describe("audit", () => {
  test.each([
    ["the predicted cause", "Pending", finding("error"), ["right"]],
    ["another cause", "Pending", finding("error", "other-rule"), ["undecided"]],
    ["an error in a healthy set-up", "Bound", finding("error"), ["false error"]],
  ])("%s", (_, phase, audited, expected) => {
    const observed = {
      apply: "succeeded",
      claims: { "n/data": { phase } },
      workloads: {},
      dataLost: [],
      surprises: [],
    };
    expect(
      resultsOf(judgeAudit(audited, { ...REPORT, ...finding("error") }, { observed, after: { items: [] } })),
    ).toEqual(expected);
  });
});
