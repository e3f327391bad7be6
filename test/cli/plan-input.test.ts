import { mkdirSync, readFileSync, truncateSync } from "node:fs";
import { resolve } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { analyzed, caseFile, inEmptyFolder, onlyPrograms, refusal, run, write } from "./harness";

inEmptyFolder();

const SECRET = "hunter2";
const parsed = { ...JSON.parse(caseFile("wait-until-bound-deadlock")), variables: { password: { value: SECRET } } };
const plan = JSON.stringify(parsed);
const pretty = JSON.stringify(parsed, null, 2);
const utf16 = (text) => Buffer.from(text, "utf16le");
const BINARY_PLAN = Buffer.from(`PK\x03\x04\x14\x00\x08\x00${SECRET}\xff`, "latin1");

describe("a plan as people save it", () => {
  it.each([
    ["UTF-8 with a byte-order mark", `\ufeff${plan}`],
    ["UTF-16LE, as PowerShell 5 redirects", utf16(`\ufeff${plan}\r\n`)],
    ["UTF-16BE", utf16(`\ufeff${plan}`).swap16()],
    ["pretty-printed", pretty],
    ["CRLF", pretty.replaceAll("\n", "\r\n")],
    ["between blank lines", `\n\n${plan}\n\n`],
  ])("%s gives the same report, from a file and from a pipe", async (_, content) => {
    const clean = await analyzed([], { stdin: plan });
    expect(clean).toMatchObject({ code: 1, apply: "hangs" });
    expect(await analyzed(["-"], { stdin: content })).toEqual(clean);
    write("plan.json", plan);
    const cleanFile = await analyzed(["plan.json"]);
    write("plan.json", content);
    expect(await analyzed(["plan.json"])).toEqual(cleanFile);
  });

  it("is whole when a pipe splits a character", async () => {
    const bytes = Buffer.from(plan.replaceAll('"name":"data"', '"name":"dätä"'));
    const middle = bytes.lastIndexOf("ä") + 1;
    const stdin = Readable.from([bytes.subarray(0, middle), bytes.subarray(middle)]);
    expect(await analyzed([], { stdin })).toEqual(await analyzed([], { stdin: bytes }));
  });
});

describe("what is not a plan", () => {
  const logLine = `{"@level":"info","@message":"${SECRET}","@module":"terraform.ui","type":"version"}\n`;
  const human = `Terraform will perform the following actions:\n  + password = "${SECRET}"\nPlan: 1 to add, 0 to change`;

  it.each([
    ["nothing", "", /is empty/, /terraform show -json tfplan/],
    ["blank lines", " \r\n", /is empty/, /terraform show -json tfplan/],
    ["a binary plan", BINARY_PLAN, /binary plan/, /terraform show -json tfplan/],
    ["a binary plan that PowerShell re-encoded", utf16("\ufeffPK\x03\x04\x14\0"), /binary plan/, /show -json/],
    ["gzip", Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0]), /binary data/, /show -json/],
    ["UTF-16 without a mark", utf16(plan), /UTF-16 without a byte-order mark/, /UTF-8/],
    ["`plan -json` lines", logLine.repeat(3), /log lines of `terraform plan -json`/, /-out=tfplan/],
    ["human-readable output", human, /human-readable/, /show -json/],
    ["coloured output", "\x1b[0m\x1b[1m\x1b[32mNo changes.\x1b[0m", /human-readable/, /show -json/],
    ["Terraform's error", `╷\n│ Error: Failed to read the given file ${SECRET}\n╵`, /an error message/, /fix that/],
    ["source", `resource "a" "b" {\n  password = "${SECRET}"\n}`, /Terraform source/, /show -json/],
    ["a manifest", `apiVersion: v1\nkind: Secret\ndata: {a: ${SECRET}}`, /Kubernetes YAML/, /--manifests/],
    [
      "setup-terraform's lines",
      `[command]/bin/terraform show\n${plan}\n::debug::exitcode: 0`,
      /text before/,
      /wrapper/,
    ],
    ["a version banner", `Using Terraform v1.15.5\n${plan}`, /text before the JSON/, /grep/],
    ["a line after the JSON", `${plan}\n::debug::${SECRET}`, /text after its JSON/, /grep/],
    ["Terragrunt's prefix", `10:00:00.000 STDOUT terraform: ${plan}`, /Terragrunt/, /--tf-forward-stdout/],
    ["two plans", `${plan}\n${plan}`, /several JSON documents/, /a\.json b\.json/],
    ["cut-off JSON", plan.slice(0, plan.indexOf(SECRET) + SECRET.length), /cut off/, /show -json/],
    ["a stray comma", `{\n  "a": "${SECRET}",\n}`, /not valid JSON at line 3, column 1/, /show -json/],
    ["a bare word", `{"a": ${SECRET}}`, /not valid JSON/, /show -json/],
    ["other text", SECRET, /is not JSON/, /show -json/],
    ["state JSON", '{"format_version":"1.0","values":{"root_module":{}}}', /state/, /show -json/],
    ["an empty state", '{"format_version":"1.0"}', /state/, /show -json/],
    ["raw state", `{"version":4,"serial":1,"lineage":"${SECRET}","resources":[]}`, /state/, /show -json/],
    ["a later format", JSON.stringify({ ...parsed, format_version: "2.0" }), /format/, /pvc-preflight/],
    ["a cluster list", caseFile("no-changes", "cluster.json"), /./, /--cluster/],
  ])("%s is named, with the way out, and is not quoted", async (_, stdin, cause, hint) => {
    const [first, second] = (await refusal(["analyze"], { stdin })).split("\n");
    expect(first).toMatch(cause);
    expect(second).toMatch(hint);
    expect(first + second).not.toContain(SECRET);
  });

  it.each(["null", "[]", "1", '"text"', "{}"])("the JSON value %s is refused", async (stdin) => {
    expect(await refusal(["analyze"], { stdin })).toMatch(/plan/);
  });

  it("a plan cut anywhere is said to be cut off", async () => {
    const cuts = fc.tuple(fc.constantFrom(plan, pretty), fc.integer({ min: 1, max: plan.length - 1 }));
    const property = fc.asyncProperty(cuts, fc.constantFrom("", "\n", "\r\n"), async ([text, end], newline) => {
      expect(await refusal(["analyze"], { stdin: text.slice(0, end) + newline })).toContain("is cut off");
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("a terminal is not waited for", async () => {
    const stdin = Object.assign(new Readable({ read() {} }), { isTTY: true });
    expect(await refusal(["analyze"], { stdin })).toMatch(/is a terminal.*\n.*terraform show -json/);
  });

  it("a missing file and a directory are named", async () => {
    mkdirSync("infra");
    expect(await refusal(["analyze", "infra"])).toContain("`infra` is a directory");
    expect(await refusal(["analyze", "gone.json"])).toContain("cannot read `gone.json`: no such file or directory");
  });

  it("a file's name stays text", async () => {
    expect(await refusal(["analyze", "a\n::error::\x1b[31m"])).toContain("a\\n::error::\\u001b[31m");
  });

  it("a file over 500 MB is refused unread", async () => {
    write("plan.json", "");
    truncateSync("plan.json", 500_000_001);
    expect(await refusal(["analyze", "plan.json"])).toContain("over the limit of 500 MB");
  });

  it("a pipe without end is left at 500 MB", async () => {
    const chunk = Buffer.alloc(1 << 20);
    const stdin = new Readable({ read: () => stdin.push(chunk) });
    expect(await refusal(["analyze"], { stdin })).toContain("over the limit of 500 MB");
  });

  it("JSON nested a million deep is refused", async () => {
    expect(await refusal(["analyze"], { stdin: "[".repeat(1e6) + "]".repeat(1e6) })).toMatch(/plan/);
    expect(await refusal(["analyze"], { stdin: "[".repeat(1e6) })).toContain("cut off");
  });
});

describe("a plan that Terraform did not finish", () => {
  const healthy = JSON.parse(caseFile("late-claim-done-right"));

  it("never passes when it is errored", async () => {
    const stdin = JSON.stringify({ ...healthy, errored: true });
    write("quiet.yaml", "version: 1\nignore:\n  - address: '*'");
    for (const args of [[], ["--fail-on", "never"], ["--config", "quiet.yaml"], ["--write-baseline", "b.json"]])
      expect(await analyzed(args, { stdin })).toMatchObject({ code: 1, plan: "errored" });
  });

  it("passes, marked, when it is partial", async () => {
    const stdin = JSON.stringify({ ...healthy, complete: false });
    expect(await analyzed([], { stdin })).toMatchObject({ code: 0, plan: "partial" });
  });
});

describe.skipIf(process.platform === "win32")("a binary plan given by path", () => {
  const shows = `
    const call = { args: process.argv.slice(2), cwd: process.cwd(), checkpoint: process.env.CHECKPOINT_DISABLE };
    require("fs").writeFileSync(__dirname + "/call.json", JSON.stringify(call));
    console.log(${JSON.stringify(plan)});`;
  const fails = `console.error("\\nError: Failed to load plugin schemas\\n\\n${SECRET}"); process.exit(1);`;

  it("is shown by terraform, in the folder that was initialized", async () => {
    write("infra/tfplan", BINARY_PLAN);
    mkdirSync("infra/.terraform");
    onlyPrograms({ terraform: shows, tofu: fails });
    expect(await analyzed(["infra/tfplan"])).toMatchObject({ code: 1, apply: "hangs" });
    expect(JSON.parse(readFileSync("bin/call.json", "utf8"))).toEqual({
      args: ["show", "-json", "-no-color", resolve("infra/tfplan")],
      cwd: resolve("infra"),
      checkpoint: "1",
    });
  });

  it.each([
    ["is absent", { tofu: shows }],
    ["cannot read it", { terraform: fails, tofu: shows }],
  ])("is shown by tofu when terraform %s", async (_, programs) => {
    write("tfplan", BINARY_PLAN);
    onlyPrograms(programs);
    expect((await run(["analyze", "tfplan"])).code).toBe(1);
  });

  it.each([
    [{}, "neither terraform nor tofu is on the PATH"],
    [{ terraform: fails }, "`terraform show` failed (Failed to load plugin schemas)"],
    [{ terraform: `console.log("[command]terraform");${shows}` }, "has other text before the JSON"],
  ])("says why it could not be shown: %#", async (programs, cause) => {
    write("tfplan", BINARY_PLAN);
    onlyPrograms(programs);
    const message = await refusal(["analyze", "tfplan"]);
    expect(message).toContain(cause);
    expect(message).not.toContain(SECRET);
  });
});
