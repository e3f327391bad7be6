// Builds dist/. Usage: node scripts/build.mjs [--no-types]
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bundleLibraries, bundleProgram } from "./build/bundle.mjs";
import { notices } from "./build/notices.mjs";
import { removeOthers, writeChanged } from "./build/output.mjs";
import { Vendor } from "./build/vendor.mjs";

const PROGRAMS = { "pvc-preflight": "src/cli/bin/pvc-preflight.ts", analyze: "src/cli/bin/analyze.ts" };
const LIBRARIES = { index: "src/index.ts", constructs: "constructs/index.ts" };

const { values } = parseArgs({ options: { "no-types": { type: "boolean" } } });
process.chdir(join(import.meta.dirname, ".."));

for (const entries of [PROGRAMS, LIBRARIES])
  for (const [name, file] of Object.entries(entries))
    if (!existsSync(file)) {
      console.error(`skipped ${name}: ${file} does not exist yet`);
      Reflect.deleteProperty(entries, name);
    }

const vendor = new Vendor();
const own = await Promise.all([bundleProgram(PROGRAMS, vendor), bundleLibraries(LIBRARIES, vendor)]);
const vendored = await vendor.bundle();
const files = new Map([...vendored.files, ...own.flat(), ["THIRD-PARTY-NOTICES.txt", notices(vendored.inputs)]]);

if (!values["no-types"]) {
  const { declarations } = await import("./build/declarations.mjs");
  for (const [name, text] of declarations(Object.values(LIBRARIES))) files.set(name, text);
}
writeChanged("dist", files);
if (!values["no-types"]) removeOthers("dist", files);
