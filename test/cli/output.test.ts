import { mkdirSync, readFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { FORMATS } from "../../src/report";
import { caseFile, copyCase, inEmptyFolder, refusal, run, write } from "./harness";

inEmptyFolder();

const CASE = "wait-until-bound-deadlock";
const stdin = caseFile(CASE);
const ESCAPE = "\x1b[";

it("writes every format from one run, each as --format prints it", async () => {
  const outputs = FORMATS.flatMap((format) => ["--output", `${format}=reports/a=${format}`]);
  expect((await run(["analyze", ...outputs], { stdin })).code).toBe(1);
  for (const format of FORMATS) {
    const { stdout } = await run(["analyze", "--format", format], { stdin });
    expect(readFileSync(`reports/a=${format}`, "utf8")).toBe(stdout);
  }
});

it("gives code hosts paths from the top of the repository, and people paths from where they are", async () => {
  mkdirSync(".git");
  copyCase(CASE, "envs/prod");
  process.chdir("envs/prod");
  const printed = async (format) => (await run(["analyze", "plan.json", "--format", format])).stdout;
  expect(await printed("github")).toContain("file=envs/prod/main.tf,");
  expect(JSON.parse(await printed("sarif")).runs[0].results[0].locations[0]).toMatchObject({
    physicalLocation: { artifactLocation: { uri: "envs/prod/main.tf" } },
  });
  expect(await printed("text")).toContain("--> main.tf:");
});

it.each([
  [true, {}, true],
  [true, { NO_COLOR: "1" }, false],
  [true, { TERM: "dumb" }, false],
  [false, { CI: "true" }, false],
])("terminal %s with %j gets colour: %s, and a file never does", async (isTTY, env, coloured) => {
  for (const [name, value] of Object.entries({ NO_COLOR: "", TERM: "xterm", ...env })) vi.stubEnv(name, value);
  const { stdout } = await run(["analyze", "--output", "text=report.txt"], { stdin, stdout: { isTTY } });
  expect(stdout.includes(ESCAPE)).toBe(coloured);
  expect(readFileSync("report.txt", "utf8")).not.toContain(ESCAPE);
});

it("fails when a report cannot be written", async () => {
  write("file", "");
  expect(await refusal(["analyze", "--output", "json=file/a"], { stdin })).toContain("cannot write `file/a`");
  const full = { write: (_, done) => done(Object.assign(new Error("no space left"), { code: "ENOSPC" })) };
  expect(await refusal(["analyze"], { stdin, stdout: full })).toContain("cannot write to standard output");
});
