import { describe, expect, it } from "vitest";
import { analyze } from "../../src/analyze";
import {
  alarmsOf,
  aws,
  claim,
  CLAIM,
  dependent,
  deployment,
  ephemeral,
  headlinesOf,
  helm,
  job,
  kept,
  kubectl,
  listOf,
  manifest,
  namespace,
  NO_PROVISIONER,
  node,
  placed,
  planOf,
  pod,
  reportOf,
  resource,
  RWOP,
  SET,
  statefulSet,
  storageClass,
  times,
  typed,
  unawaited,
  unknown,
  updated,
  via,
  volume,
} from "../support";

const MILLION = 1_000_000;
const DEEP = 50_000;
const typo = claim({ name: "typo", class: "pg3" });
const TYPO = "error class-not-found kubernetes_persistent_volume_claim_v1.typo";
const unchecked = (report) => report.notChecked.flatMap(({ addresses }) => addresses);
const nested = (open, close) => JSON.parse(`${open.repeat(DEEP)}1${close.repeat(DEEP)}`);

describe("a million replicas", () => {
  const set = (options) => statefulSet({ replicas: MILLION, template: { class: "gp3" }, ...options });
  const whenScaled = { retention: { whenScaled: "Delete" } };

  it.each([
    ["a StatefulSet", [set()], []],
    ["a parallel StatefulSet without a class", [set({ parallel: true, template: {} })], ["stateful-set-claim-unbound"]],
    [
      "a Deployment on one disk",
      [claim({ class: "gp3", modes: [RWOP] }), deployment({ replicas: MILLION })],
      ["single-writer-conflict"],
    ],
    [
      "a Job with ephemeral volumes",
      [job({ parallelism: MILLION, mounts: [], volumes: [ephemeral({ class: "gp3" })] })],
      [],
    ],
  ])("of %s get a short answer", (_, plan, rules) => {
    const report = reportOf({ plan, cluster: aws() });
    expect(alarmsOf(report).map(({ rule }) => rule)).toEqual(rules);
    expect(JSON.stringify(report).length).toBeLessThan(MILLION);
  });

  it("scale down with one finding", () => {
    const report = reportOf({
      plan: [kept(storageClass({ name: "gp3" })), updated(set(whenScaled), set({ ...whenScaled, replicas: 1 }))],
    });
    expect(headlinesOf(report)).toEqual([`warning data-loss ${SET}`]);
  });
});

describe("deep nesting leaves the rest checked", () => {
  const deep = () => nested('{"a":', "}");
  const changeOf = (plan) => plan.resource_changes[0].change;
  const rollout = updated(deployment({ mounts: [] }), deployment({ mounts: [] }));

  it.each([
    [
      "a manifest",
      manifest(namespace()),
      (plan) => (changeOf(plan).after.manifest.extra = changeOf(plan).after_unknown.manifest.extra = deep()),
    ],
    [
      "a sensitivity mask",
      manifest(namespace()),
      (plan) => (changeOf(plan).after.manifest.extra = changeOf(plan).after_sensitive.manifest.extra = deep()),
    ],
    [
      "a pod template",
      rollout,
      (plan) => ["before", "after"].forEach((side) => (changeOf(plan)[side].spec[0].template[0].extra = deep())),
    ],
    ["a list of access modes", volume(), (plan) => (changeOf(plan).after.spec[0].access_modes = nested("[", "]"))],
    [
      "expressions",
      pod({ mounts: ["typo"] }),
      (plan) => (plan.configuration.root_module.resources.at(-1).expressions.extra = deep()),
    ],
    [
      "a chart",
      updated(helm([]), helm([])),
      (plan) =>
        ["before", "after"].forEach(
          (side) =>
            (changeOf(plan)[side].manifest =
              `{"x":{"kind":"Namespace","metadata":{"name":"x"},"extra":${"[".repeat(DEEP)}${"]".repeat(DEEP)}}}`),
        ),
    ],
    ["YAML", kubectl(volume(), {}, `extra: ${"[".repeat(5000)}${"]".repeat(5000)}`), () => {}],
    [
      "an unknown mask that a reference leads to",
      claim({ class: unknown() }),
      (plan) => (plan.resource_changes.at(-1).change.after_unknown.output = deep()),
    ],
  ])("in %s", (_, first, deepen) => {
    const plan = planOf([first, typo], { referenced: ["kubernetes_persistent_volume_claim_v1.typo"] });
    deepen(plan);
    expect(headlinesOf(analyze(plan, { cluster: listOf(aws()) })).join()).toContain("class-not-found");
  });

  it("in a chain of dependencies", () => {
    const chain = times(5000, (n) =>
      dependent(resource("terraform_data", `n${n}`, {}), n ? `terraform_data.n${n - 1}` : CLAIM),
    );
    const report = reportOf({
      plan: [claim({ class: "gp3" }), chain, dependent(pod(), "terraform_data.n4999")],
      cluster: aws(),
    });
    expect(headlinesOf(report)).toEqual([`error wait-deadlock ${CLAIM}`]);
  });
});

it.each([
  [
    "an alias bomb",
    ["a0: &a0 [x]", ...times(12, (n) => `a${n + 1}: &a${n + 1} [${times(9, () => `*a${n}`)}]`)].join("\n"),
  ],
  ["an alias inside its own anchor", "kind: PersistentVolume\nspec: &a [*a, *a, *a]"],
])("lists %s as not checked", (_, yaml) => {
  const report = reportOf({ plan: [kubectl(volume(), {}, yaml), typo], cluster: aws() });
  expect(unchecked(report)).toContain("kubectl_manifest.disk");
  expect(report.findings.map(({ rule }) => rule)).toEqual(["class-not-found"]);
});

it.each(["__proto__", "constructor", "toString", "hasOwnProperty"])("takes %s as any other name", (name) => {
  const labels = { [name]: name };
  const plan = (selector) =>
    [
      storageClass({ name, provisioner: NO_PROVISIONER, parameters: labels }),
      volume({ name, class: name, labels, on: labels }),
      unawaited(claim({ name, namespace: name, class: via(`var.${name}`, name), selector: labels })),
      pod({ name, namespace: name, mounts: [name], nodeSelector: selector }),
    ].map((object) => placed(object, { module: `module.${name}`, index: name }));
  const cluster = aws(node(name, name, { labels }));
  expect(reportOf({ plan: plan(labels), cluster })).toMatchObject({
    findings: [],
    claims: [{ name, class: name, volume: name }],
    workloads: [{ verdict: "runs" }],
  });
  expect(reportOf({ plan: plan({ [name]: "other" }), cluster }).workloads).toMatchObject([{ verdict: "stuck" }]);
});

it.each([
  ["a typed claim", typed(claim({ modes: "ReadWriteOnce" })), CLAIM],
  ["a manifest", manifest({ ...claim(), spec: [] }), "kubernetes_manifest.data"],
  ["a manifest without a name", manifest({ ...claim(), metadata: {} }), "kubernetes_manifest.generated"],
  ["YAML", kubectl(claim(), {}, "spec: [unclosed"), "kubectl_manifest.data"],
  ["an object of a chart", helm([deployment({ replicas: "many" })]), "helm_release.chart"],
  ["a change with a new action", { ...kept(claim()), actions: ["teleport"] }, CLAIM],
])("lists %s that is malformed as not checked, and goes on", (_, broken, address) => {
  const report = reportOf({ plan: [broken, typo], cluster: aws() });
  expect(unchecked(report)).toContain(address);
  expect(headlinesOf(report).map((line) => line.replace(/^warning/, "error"))).toEqual([TYPO]);
});
