import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { run } from "./run";

const CASE = resolve("test/cases/late-claim-done-right");

/** Records each file that is read, and whether V8 took the compiled code that it was offered. */
const SPY = `
const [fs, vm] = [require("node:fs"), require("node:vm")];
const seen = { read: [], accepted: [] };
const { readFileSync } = fs;
fs.readFileSync = (path, ...rest) => (seen.read.push(String(path)), readFileSync(path, ...rest));
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    if (this.cachedDataRejected === false) seen.accepted.push(require("node:path").basename(options.filename));
  }
};
process.on("exit", () => fs.writeFileSync("seen.json", JSON.stringify(seen)));
`;

function copyOfBuild() {
  const folder = mkdtempSync(join(inject("scratch"), "build-"));
  cpSync("dist", join(folder, "dist"), { recursive: true });
  writeFileSync(join(folder, "spy.js"), SPY);
  return folder;
}

function observe(folder, ...flags) {
  const stdout = run(folder, "node", "--require=./spy.js", "dist/analyze.js", join(CASE, "plan.json"), ...flags);
  const { read, accepted } = JSON.parse(readFileSync(join(folder, "seen.json"), "utf8"));
  const libraries = [...new Set(read.flatMap((path) => /vendor\/(.*)\.js$/.exec(path)?.[1] ?? []))].sort();
  return { stdout, libraries, accepted };
}

test("a run loads only the libraries that it needs, all of them compiled", () => {
  const folder = copyOfBuild();
  const always = ["commander", "exodus-bytes-encoding-lite"];
  expect(observe(folder).libraries).toEqual(always);
  const { libraries, accepted } = observe(folder, "--source", CASE);
  expect(libraries).toEqual([...always, "web-tree-sitter"]);
  expect(accepted.sort()).toEqual(["cli", ...libraries].map((name) => `${name}.js`));
});

describe("compiled code that does not fit is passed over", () => {
  const edit = (change) => (path) => writeFileSync(path, change(readFileSync(path)));
  test.each([
    ["missing", "cli.js.cache", rmSync],
    ["empty", "cli.js.cache", edit(() => "")],
    ["damaged", "cli.js.cache", edit((bytes) => bytes.fill(7, 1000, 2000))],
    ["of other text", "cli.js", edit((bytes) => bytes.toString().replace("// src/", "// SRC/"))],
  ])("%s", (_, file, spoil) => {
    const folder = copyOfBuild();
    const { stdout } = observe(folder);
    spoil(join(folder, "dist", file));
    expect(observe(folder)).toMatchObject({ stdout, accepted: expect.not.arrayContaining(["cli.js"]) });
  });
});

test("the library and the constructs share one analyzer", () => {
  const holders = ["index", "constructs", "core"].filter((name) =>
    /^function analyze\(/m.test(readFileSync(`dist/${name}.js`, "utf8")),
  );
  expect(holders).toEqual(["core"]);
});

test("`npm start` shows a finding at its line, and succeeds", () => {
  expect(run(".", "npm", "start")).toMatch(/main\.tf:\d+:\d+/);
});
