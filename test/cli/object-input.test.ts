import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { analyzed, caseFile, copyCase, inEmptyFolder, refusal, write } from "./harness";

inEmptyFolder();

const CASE = "class-zone-has-only-tainted-nodes";
const list = JSON.parse(caseFile(CASE, "cluster.json"));
const utf16 = (text) => Buffer.from(text, "utf16le");

describe("--cluster", () => {
  it.each([
    ["a YAML list", stringify(list)],
    ["YAML documents", list.items.map((item) => stringify(item)).join("---\n")],
    ["JSON documents between dashes", list.items.map((item) => JSON.stringify(item)).join("\n---\n")],
    ["UTF-16 with CRLF", utf16(`\ufeff${stringify(list).replaceAll("\n", "\r\n")}`)],
  ])("reads %s like the JSON list, from a file or a pipe", async (_, content) => {
    copyCase(CASE);
    const clean = await analyzed(["plan.json", "--cluster", "cluster.json"]);
    expect(clean.code).toBe(1);
    write("other", content);
    expect(await analyzed(["plan.json", "--cluster", "other"])).toEqual(clean);
    expect(await analyzed(["plan.json", "--cluster", "-"], { stdin: content })).toEqual(clean);
  });

  const bomb = Array.from({ length: 12 }, (_, i) => `a${i}: &a${i} [${Array(9).fill(i ? `*a${i - 1}` : "x")}]`);
  it.each([
    ["nothing", "", /is empty/],
    ["cut-off JSON", '{"kind":"List","items":[{"name":"hunter2', /cut off/],
    ["broken YAML", 'kind: List\nitems: "hunter2', /`cluster`: not valid YAML at line 2/],
    ["an alias bomb", bomb.join("\n"), /expand too far/],
    ["too much YAML", `# ${"x".repeat(10_000_000)}`, /limit of 10 MB for YAML/],
    ["UTF-16 without a mark", utf16("kind: List"), /UTF-16/],
    ["kubectl's table", "NAME   STATUS\nhunter2 Ready", /snapshot|cluster/],
    ["null", "null", /snapshot|cluster/],
    ["a plan", caseFile(CASE), /snapshot|cluster/],
  ])("refuses %s", async (_, content, cause) => {
    write("cluster", content);
    const message = await refusal(["analyze", "--cluster", "cluster"], { stdin: caseFile(CASE) });
    expect(message).toMatch(cause);
    expect(message).not.toContain("hunter2");
  });
});

describe("--manifests", () => {
  const claim = (name) => ({
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  });

  it("reads several files, of YAML and JSON, and passes over those without objects", async () => {
    write("plan.json", caseFile("no-changes"));
    write("chart.yaml", `---\n# Source: a\n${stringify(claim("one"))}---\n# empty\n---\n${stringify(claim("two"))}`);
    write("more.json", JSON.stringify([claim("three")]));
    write("list.json", JSON.stringify({ apiVersion: "v1", kind: "List", items: [claim("four")] }));
    write("off.yaml", "# nothing for now\n");
    const args = ["plan.json", "--manifests", "chart.yaml", "more.json", "--manifests", "list.json", "off.yaml"];
    const { claims } = await analyzed(args);
    expect(claims.map(({ name }) => name)).toEqual(expect.arrayContaining(["one", "two", "three", "four"]));
  });

  it("says so when it has swallowed the plan's name", async () => {
    write("plan.json", caseFile("no-changes"));
    write("app.yaml", stringify(claim("one")));
    expect(await refusal(["analyze", "--manifests", "app.yaml", "plan.json"])).toContain("name the plan first");
  });

  it("refuses the nothing that a failed `helm template` leaves, and a directory", async () => {
    write("k8s/chart.yaml", "");
    expect(await refusal(["analyze", "--manifests", "k8s/chart.yaml"])).toContain("no Kubernetes object");
    expect(await refusal(["analyze", "--manifests", "k8s"])).toMatch(/is a directory\n.*k8s\/\*\.yaml/);
  });
});
