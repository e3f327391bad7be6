import { describe, expect, it } from "vitest";
import { analyze } from "../../src/analyze";
import { loadSource } from "../../src/cli/source-files";
import {
  alarmsOf,
  aws,
  claim,
  CLAIM,
  DEFAULT_CLASS,
  headlinesOf,
  listOf,
  placed,
  readJson,
  reportOf,
  resource,
  times,
  unawaited,
  unknown,
  via,
} from "../support";

const cluster = listOf(aws(DEFAULT_CLASS));

async function reportOn(name, { withSource, ...options }) {
  const folder = `test/fixtures/plans/${name}`;
  const plan = readJson(folder, "plan.json");
  return analyze(plan, { source: withSource ? await loadSource(plan, folder) : undefined, ...options });
}

describe("a correct plan of locals, modules and dynamic blocks", () => {
  it.each([
    ["alone", {}],
    ["with its source", { withSource: true }],
    ["with a snapshot", { cluster }],
    ["with both", { withSource: true, cluster }],
  ])("is quiet %s", async (_, options) => {
    expect(headlinesOf(await reportOn("indirect", options))).toEqual([]);
  });

  it("is decided with both", async () => {
    const { apply, claims, workloads } = await reportOn("indirect", { withSource: true, cluster });
    expect([apply, ...[...claims, ...workloads].map(({ verdict }) => verdict)]).toEqual([
      "succeeds",
      ...times(4, () => "binds"),
      ...times(4, () => "runs"),
    ]);
  });
});

describe("mistakes behind locals and dynamic blocks", () => {
  it("are errors, at their lines, with the source", async () => {
    const findings = alarmsOf(await reportOn("hidden", { withSource: true, cluster }));
    expect(
      Object.fromEntries(findings.map(({ rule, severity, location }) => [rule, [severity, location.text.trim()]])),
    ).toEqual({
      "wait-deadlock": ["error", 'resource "kubernetes_persistent_volume_claim_v1" "data" {'],
      "empty-class-dropped": ["error", "storage_class_name = class.value"],
    });
  });

  it("leave a warning of the deadlock without it", async () => {
    expect(headlinesOf(await reportOn("hidden", { cluster }))).toEqual([`warning wait-deadlock ${CLAIM}`]);
  });
});

describe("a class that plan JSON shows as unknown", () => {
  const classOf = (written, planned?, module?) =>
    reportOf({
      plan: [
        resource("terraform_data", "known", { input: "" }),
        placed(unawaited(claim({ class: written })), { module }),
      ],
      planned,
      cluster: aws(DEFAULT_CLASS),
    }).claims[0].class;
  const input = via("var.class", null);

  it.each([
    ["a root variable is null", [input, { variables: { class: null } }]],
    ["a module's default is null", [input, { modules: { db: { defaults: { class: null } } } }, "module.db"]],
    [
      "a module's input is null",
      [input, { modules: { db: { inputs: { class: null }, defaults: { class: "gp3" } } } }, "module.db[0]"],
    ],
    ["an object's field is null", [via("var.db.class", null), { variables: { db: { class: null } } }]],
    [
      "a conditional has known inputs",
      [via(["var.on", "var.class"], null), { variables: { on: false, class: "gp3" } }],
    ],
    ["a resource's attribute is known", [via("terraform_data.known.input", "")]],
  ])("is unset if %s", (_, args) => expect(classOf(...args)).toBe("standard"));

  it.each([
    ["a resource's attribute is unknown", [unknown()]],
    [
      "a module's input is unknown",
      [unknown("var.class"), { modules: { db: { inputs: { class: unknown() } } } }, "module.db"],
    ],
    ["a local hides it", [unknown("local.class")]],
  ])("stays unknown if %s", (_, args) => expect(classOf(...args)).toBeNull());
});

it("does not take a dynamic block over an unknown list for an omitted one", async () => {
  expect(headlinesOf(await reportOn("unknown-dynamic-block", { withSource: true }))).toEqual([]);
});
