// Builds dist/. Usage: node scripts/build.mjs [--no-types]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bundleCli, bundleLauncher, bundleLibraries } from "./build/bundle.mjs";
import { notices } from "./build/notices.mjs";
import { removeOthers, writeChanged } from "./build/output.mjs";
import { precompile } from "./build/precompile.mjs";
import { Vendor } from "./build/vendor.mjs";

const BINS = { "pvc-preflight": "src/cli/bin/pvc-preflight.ts", analyze: "src/cli/bin/analyze.ts" };
const LIBRARIES = { index: "src/index.ts", constructs: "constructs/index.ts" };
/** What an ordinary run loads. */
const PRECOMPILED = [
  "cli.js",
  "vendor/commander.js",
  "vendor/exodus-bytes-encoding-lite.js",
  "vendor/web-tree-sitter.js",
];

const { values } = parseArgs({ options: { "no-types": { type: "boolean" } } });
process.chdir(join(import.meta.dirname, ".."));

const vendor = new Vendor();
const files = new Map([["cli.js", await bundleCli(BINS, vendor)], ...(await bundleLibraries(LIBRARIES, vendor))]);
const vendored = await vendor.bundle();
for (const [name, content] of vendored.files) files.set(name, content);
files.set("THIRD-PARTY-NOTICES.txt", notices(vendored.inputs));
for (const name of PRECOMPILED) files.set(`${name}.cache`, precompile(name, files.get(name)));
for (const bin of Object.keys(BINS)) files.set(`${bin}.js`, await bundleLauncher(bin, PRECOMPILED));

if (!values["no-types"]) {
  const { declarations } = await import("./build/declarations.mjs");
  for (const [name, text] of declarations(Object.values(LIBRARIES))) files.set(name, text);
}
writeChanged("dist", files);
if (!values["no-types"]) removeOthers("dist", files);
