import { describe, expect, it } from "vitest";
import {
  aws,
  bound,
  claim,
  CLAIM,
  deleted,
  dependent,
  deployment,
  destroyed,
  flagged,
  helm,
  job,
  live,
  pod,
  quiet,
  replaced,
  reportOf,
  running,
  RUNS,
  sensitive,
  statefulSet,
  storageClass,
  unknown,
  updated,
  volume,
  ZONE,
} from "../support";
import { ADOPTABLE, charted, OWNERSHIP, RELEASE, rendering } from "./charts";

const KEEP = { "helm.sh/resource-policy": "keep" };
const hook = (events, more?) => ({ "helm.sh/hook": events, ...more });
const data = (given?) => claim({ class: "gp3", ...given });
const app = (given?) => deployment({ recreate: true, ...given });
const inUse = (annotations?) => [
  bound(data({ annotations: { ...OWNERSHIP, ...annotations } })),
  live(app({ annotations: OWNERSHIP })),
  running(app(), "a1"),
];
const install = (objects, settings?, more = []) => ({
  plan: [helm(undefined, settings)],
  cluster: aws(more),
  options: charted(undefined, objects),
});
const upgrade = (from, to, settings?, cluster = inUse()) => ({
  plan: [updated(helm(), helm(undefined, { values: ["a: 1"], ...settings }))],
  cluster: aws(cluster),
  options: charted(from, to),
});
const uninstall = (objects, cluster = inUse(), more?) => ({
  plan: [deleted(helm())],
  cluster: aws(cluster),
  options: charted(objects, undefined, more),
});
const probed = (text, other, probe = "empty") => ({
  plan: [helm(undefined, { set: [{ name: "a", value: unknown() }] })],
  cluster: aws(),
  options: { renderings: [rendering("planned", text), rendering("planned", other, { probe })] },
});
const OWNER = { apiVersion: "example.com/v1", kind: "Database", name: "db", uid: "1" };
const owned = bound(data(), undefined, { ownerReferences: [OWNER] });
const DEFINITION = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "databases.example.com" },
  spec: {
    versions: [{ schema: { openAPIV3Schema: { type: "object" } } }],
    group: "example.com",
    names: { kind: "Database" },
  },
};

quiet({
  "a claim and its pod are awaited together": { ...install([app(), data()]), ...RUNS },
  "a volume is there before its claim": {
    ...install([claim({ class: "fast" }), volume({ class: "fast" }), storageClass({ immediate: true })]),
    volumes: { data: "disk" },
  },
  "nothing waits for a claim without a pod": { ...install([data()], { wait: false }), claims: { data: "waits" } },
  "an ordinary Job binds it": { ...install([data(), job()]), ...RUNS },
  "a hook makes the claim": { ...install([data({ annotations: hook("pre-install") }), app()]), ...RUNS },
  "a hook's pod lets go of the disk": {
    ...install([
      data({ annotations: hook("pre-install", { "helm.sh/hook-weight": "-1" }) }),
      pod({ name: "init", annotations: hook("pre-install") }),
      app(),
    ]),
    ...RUNS,
  },
  "an install hook is left alone by an upgrade": {
    ...upgrade(...Array(2).fill([data({ annotations: hook("pre-install") }), app()])),
    ...RUNS,
  },
  "a test hook is not run": install([pod({ annotations: hook("test") })]),
  "an upgrade grows a claim": { ...upgrade([data(), app()], [data({ size: "9Gi" }), app()]), ...RUNS },
  "an upgrade heeds keep on the live claim": upgrade([data(), app()], [], {}, inUse(KEEP)),
  "an uninstall heeds keep in the chart": uninstall([data({ annotations: KEEP }), app()], inUse(KEEP)),
  "an uninstall leaves a set's claims": uninstall(
    [statefulSet({ template: { class: "gp3" } })],
    [bound(data({ name: "data-db-0" }))],
  ),
  "a reinstall adopts the claim that was kept": {
    ...install([data(), app()], {}, [bound(data(ADOPTABLE))]),
    volumes: { data: "pvc-data" },
  },
  "take_ownership adopts any": install([data(), app()], { take_ownership: true }, [bound(data())]),
  "another group's definition owns nothing here": uninstall(
    [{ ...DEFINITION, spec: { ...DEFINITION.spec, group: "other.io" } }],
    owned,
  ),
  "a class that an unknown value reaches": {
    ...probed([data({ class: "zzunknown0zz" }), app()], [data({ class: "missing" }), app()]),
    claims: { data: "unknown" },
    apply: "unknown",
    workloads: { app: "unknown" },
  },
  "a class that it merely chooses": {
    ...probed([data({ class: "missing" }), app()], [data(), app()], "lookup"),
    claims: { data: "unknown" },
    apply: "unknown",
    workloads: { app: "unknown" },
  },
  "a claim that it may leave out": {
    ...probed([data({ class: "missing" })], []),
    unchecked: /decides whether/,
    apply: "unknown",
  },
  "a name that it reaches is the same in claim and pod": {
    ...probed(...Array(2).fill([data({ name: "zzunknown0zz-data" }), app({ mounts: ["zzunknown0zz-data"] })])),
    workloads: { app: "runs" },
  },
  "--manifests says nothing of a release that goes": {
    plan: [destroyed(helm())],
    cluster: aws(),
    beside: [data({ class: "missing", labels: { "app.kubernetes.io/instance": "chart" } })],
  },
});

flagged("wait-deadlock", {
  "no pod uses the claim": { ...install([data()]), error: RELEASE, apply: "hangs" },
  "atomic waits anyway": {
    ...install([data()], { wait: false, atomic: true }),
    error: RELEASE,
    says: ["atomic = false"],
  },
  "only a later hook uses it": {
    ...install([data(), job({ annotations: hook("post-install") })]),
    error: RELEASE,
    workloads: { app: "stuck" },
  },
  "an earlier hook mounts it": {
    ...install([data(), app(), job({ name: "init", annotations: hook("pre-install") })]),
    error: RELEASE,
    says: ["hooks"],
  },
  "--manifests comes when its release does": {
    plan: [data(), dependent(helm(), CLAIM)],
    cluster: aws(),
    beside: [app({ labels: { "app.kubernetes.io/instance": "chart" } })],
    error: CLAIM,
  },
});

flagged("class-not-found", {
  "a release without a class softens nothing": {
    ...install([app({ mounts: [] })]),
    plan: [helm(), claim({ class: "missing" })],
    error: CLAIM,
  },
  "an unknown value reaches something else": {
    ...probed(
      [data({ class: "missing" }), app({ volumes: [{ secret: { secretName: "a" } }] })],
      [data({ class: "missing" }), app()],
    ),
    error: RELEASE,
  },
  "the chart compares an unknown value": {
    ...probed(),
    options: {
      renderings: [
        rendering("planned", [data({ class: "missing" })]),
        rendering("planned", undefined, { probe: "number", error: "incompatible types for comparison" }),
      ],
    },
    warning: RELEASE,
    apply: "unknown",
  },
  "a later hook is never reached": {
    ...install([
      data({ class: "missing" }),
      claim({ name: "logs", class: "instant", annotations: hook("post-install") }),
    ]),
    error: RELEASE,
    claims: { data: "stuck", logs: "stuck" },
  },
  "the value is named": {
    ...install([data({ class: "gp4" })], { values: ["logs: {storageClass: gp3}\npersistence: {storageClass: gp4}"] }),
    error: RELEASE,
    attribute: "persistence.storageClass",
    says: ["app/templates/persistentvolumeclaim.yaml", 'persistence:\n  storageClass: "gp3"'],
  },
});

flagged("no-default-class", {
  "the chart's default is named": {
    ...install(),
    options: charted(undefined, [claim()], { defaults: 'persistence: {storageClass: ""}' }),
    error: RELEASE,
    attribute: "persistence.storageClass",
  },
});

flagged("update-refused", {
  "another class": { ...upgrade([data(), app()], [data({ class: "instant" }), app()]), error: RELEASE },
  "no class any more": { ...upgrade([data(), app()], [claim(), app()]), error: RELEASE },
  force_update: {
    ...upgrade([data(), app()], [data(), app()], { force_update: true }),
    error: RELEASE,
    attribute: "force_update",
  },
  "a template differs from the live set's, whatever an edited chart says": {
    ...upgrade(undefined, undefined, {}, [live(statefulSet({ annotations: OWNERSHIP, template: { class: "gp3" } }))]),
    options: charted(...Array(2).fill([statefulSet({ template: { class: "gp3", size: "9Gi" } })]), { isLocal: true }),
    error: RELEASE,
  },
  "without a snapshot, a local chart may have been edited": {
    plan: upgrade().plan,
    options: charted([statefulSet()], [statefulSet({ template: { size: "9Gi" } })], { isLocal: true }),
    warning: RELEASE,
  },
  "a template gains a selector": {
    ...upgrade(
      [statefulSet({ replicas: 0 })],
      [statefulSet({ replicas: 0, template: { selector: { tier: "a" } } })],
      {},
      [],
    ),
    error: RELEASE,
  },
  "a bare pod moves": {
    ...upgrade([pod()], [pod({ nodeSelector: { [ZONE]: "a" } })], {}, [
      bound(data()),
      running(pod({ annotations: OWNERSHIP }), "a1"),
    ]),
    error: RELEASE,
  },
  "a reinstall asks for less than was kept": {
    ...install([data({ size: "1Gi" }), app()], {}, [bound(data(ADOPTABLE))]),
    error: RELEASE,
  },
});

flagged("volume-released", {
  "an upgrade leaves a volume's reference to the hook that it makes again": {
    ...upgrade(
      ...Array(2).fill([
        claim({ class: "static", annotations: hook("pre-install,pre-upgrade") }),
        volume({ name: "pvc-data", class: "static" }),
      ]),
      {},
      bound(claim({ class: "static" }), {
        reclaim: "Retain",
        source: undefined,
        on: undefined,
        annotations: OWNERSHIP,
      }),
    ),
    error: RELEASE,
  },
});

flagged("already-exists", {
  "a renamed release meets the claim that it kept, and installs nothing": {
    ...upgrade(...Array(2).fill([data({ annotations: KEEP }), app({ mounts: [] })]), {}, inUse(KEEP)),
    plan: [replaced(helm(), helm(undefined, { name: "other" }))],
    error: RELEASE,
    workloads: { app: "stuck" },
  },
  "likewise from the plan alone": {
    plan: [replaced(helm(), helm(undefined, { name: "other" }))],
    options: charted(...Array(2).fill([data({ annotations: KEEP })])),
    error: RELEASE,
    apply: "fails",
  },
  "or the volume that it did not wait for": {
    ...upgrade(...Array(2).fill([volume({ name: "pvc-data" })]), {}, bound(data(), { annotations: OWNERSHIP })),
    plan: [replaced(helm(undefined, { wait: false }), helm(undefined, { name: "other" }))],
    error: RELEASE,
  },
  "or, by chance, the claim that its old pod still holds": {
    ...upgrade([data(), app()], [data(), app()]),
    plan: [replaced(helm(undefined, { wait: false }), helm(undefined, { name: "other" }))],
    warning: RELEASE,
    apply: "at-risk",
    also: ["data-loss"],
  },
  "another release has the claim": {
    ...install([data(), app()], {}, [
      bound(data({ annotations: { ...OWNERSHIP, "meta.helm.sh/release-name": "other" } })),
    ]),
    error: RELEASE,
    neverOffers: ["import"],
  },
});

flagged("data-loss", {
  "an upgrade prunes the claim": {
    ...upgrade([data(), app()], [app()]),
    error: RELEASE,
    apply: "succeeds",
    lost: { data: "certain" },
  },
  "a mark on the live claim does not stop an uninstall": { ...uninstall([data(), app()], inUse(KEEP)), error: RELEASE },
  "nor does one that an edited chart never applied": {
    ...uninstall([data({ annotations: KEEP }), app()], inUse(), { isLocal: true }),
    error: RELEASE,
  },
  "a rename": {
    ...upgrade([data(), app()], [data({ name: "new" }), app({ name: "new", mounts: ["new"] })]),
    plan: [replaced(helm(), helm(undefined, { name: "other" }), { replacePaths: [["name"]] })],
    error: RELEASE,
    says: ["a change of `name`"],
  },
  "an upgrade hook is deleted first": {
    ...upgrade(...Array(2).fill([data({ annotations: hook("pre-install,pre-upgrade") }), app()])),
    error: RELEASE,
    also: ["delete-blocked"],
    apply: "hangs",
  },
  "the release holds the owner": { ...uninstall([{ ...OWNER, metadata: { name: "db" } }], owned), error: RELEASE },
  "or its definition": { ...uninstall([DEFINITION], owned), error: RELEASE, says: ["definition"] },
});

describe("a sensitive value", () => {
  const SECRET = "correct-horse-battery";
  it.each([
    ["inside a document", { values: [sensitive(`a: {b: ${SECRET}}`)] }, SECRET],
    ["run into a longer word", { set_sensitive: [{ name: "a", value: sensitive(SECRET) }] }, `x${SECRET}y`],
    ["in one of several assignments", { set_sensitive: [{ name: "a", value: sensitive(`1,b=${SECRET}`) }] }, SECRET],
    ["encoded", { values: [sensitive(`a: ${SECRET}`)] }, btoa(SECRET)],
  ])("is masked %s, and in Helm's errors", (_, settings, spelling) => {
    const found = reportOf(install([data({ class: spelling })], settings));
    const error = `${"x ".repeat(195)}${spelling}`;
    const failed = reportOf({
      ...install([], settings),
      options: charted(undefined, [], { manifest: undefined, error }),
    });
    expect(found.findings[0].rule).toBe("class-not-found");
    expect(failed.notChecked[0].message).toContain("x x x");
    expect(JSON.stringify([found, failed])).not.toContain(spelling.slice(0, 8));
  });
});

it("Helm's wait ends when a Deployment has as many pods as its rolling update needs", () => {
  const shared = claim({ class: "efs", modes: ["ReadWriteMany"] });
  const applyWith = (replicas) =>
    reportOf(install([shared, deployment({ replicas, apart: "kubernetes.io/hostname" })])).apply;
  expect([4, 5].map(applyWith)).toEqual(["succeeds", "hangs"]);
});

it("leaves the claim undecided when force_update replaces its volume", () => {
  const objects = [volume({ name: "pvc-data", class: "static", reservedFor: "data" }), app()];
  const cluster = bound(claim({ class: "static" }), {
    reclaim: "Retain",
    source: undefined,
    on: undefined,
    annotations: OWNERSHIP,
  });
  const report = reportOf(upgrade(objects, objects, { force_update: true }, cluster));
  expect(report.claims).toMatchObject([{ name: "data", verdict: "unknown" }]);
  expect(report.notChecked).toMatchObject([{ message: expect.stringContaining("the claim can end up Lost") }]);
});

it("does not say that an upgrade goes well when it knows nothing of what is installed", () => {
  const report = reportOf({
    plan: [updated(helm(undefined, { version: "1.0.0" }), helm(undefined, { version: "2.0.0" })), storageClass()],
    options: charted(undefined, [claim({ class: "fast" })]),
  });
  expect(report.claims).toMatchObject([{ verdict: "unknown" }]);
  expect(report.claims[0].conditional).toBeFalsy();
});

it("nor a rename, when a claim may still hold the old release's volume", () => {
  const report = reportOf({
    plan: [replaced(helm(undefined, { wait: false }), helm(undefined, { name: "other" }))],
    options: charted([volume()], [volume()]),
  });
  expect(report.apply).toBe("unknown");
});

it.each([
  ["fails", "has no owner", undefined],
  ["at-risk", "is an ephemeral volume's", [{ kind: "Pod", name: "app", uid: "uid-app" }]],
])("a rename that does not wait %s, if its volume's claim %s", (apply, _, ownerReferences) => {
  const own = volume({ name: "pvc-data", class: "static" });
  const held = { reclaim: "Retain", source: undefined, on: undefined, annotations: OWNERSHIP };
  const report = reportOf({
    plan: [replaced(helm(undefined, { wait: false }), helm(undefined, { name: "other" }))],
    cluster: aws(bound(claim({ class: "static" }), held, { ownerReferences })),
    options: charted([own], [own]),
  });
  expect(report.apply).toBe(apply);
  expect(report.findings.map(({ rule }) => rule)).toContain("already-exists");
});

it.each([
  [
    "changes a Job's image",
    upgrade([data(), job()], [data(), job({ image: "app:2" })], {}, bound(data(), { annotations: OWNERSHIP })),
    "pod template of a Job",
  ],
  ["gives a class to a claim that had none", { ...upgrade([claim()], [data()]), cluster: undefined }, "named no class"],
])("leaves open an upgrade that %s", (_, scenario, gap) => {
  const report = reportOf(scenario);
  expect(report).toMatchObject({ apply: "unknown", findings: [] });
  expect(report.notChecked.map(({ message }) => message).join("\n")).toMatch(gap);
});

it("keeps the claim of a hook that a hanging uninstall never reaches", () => {
  const objects = [
    claim({ class: "static", annotations: hook("pre-install") }),
    volume({ name: "pvc-data", class: "static" }),
  ];
  const cluster = bound(claim({ class: "static" }), {
    reclaim: "Retain",
    source: undefined,
    on: undefined,
    annotations: OWNERSHIP,
  });
  const report = reportOf({
    ...upgrade(objects, objects, {}, cluster),
    plan: [replaced(helm(), helm(undefined, { name: "other" }))],
  });
  expect(report).toMatchObject({ apply: "hangs", claims: [{ verdict: "binds", volume: "pvc-data" }] });
});
