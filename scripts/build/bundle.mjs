import { basename } from "node:path";
import { build, transform } from "esbuild";
import { TARGET } from "./target.mjs";

const options = (entryPoints, vendor) => ({
  ...TARGET,
  entryPoints,
  bundle: true,
  write: false,
  outdir: "dist",
  plugins: [vendor.plugin],
});

/** Each program is one file, which is the quickest to start. */
export async function bundleProgram(entryPoints, vendor) {
  const { outputFiles } = await build(options(entryPoints, vendor));
  return outputFiles.map(({ path, text }) => [basename(path), text.replace(/^(#!.*\n)?/, "#!/usr/bin/env node\n")]);
}

/** The libraries share one copy of the analyzer. esbuild splits only ES modules, so each piece is then converted. */
export async function bundleLibraries(entryPoints, vendor) {
  const { outputFiles } = await build({
    ...options(entryPoints, vendor),
    format: "esm",
    splitting: true,
    chunkNames: "core",
  });
  return Promise.all(outputFiles.map(async ({ path, text }) => [basename(path), (await transform(text, TARGET)).code]));
}
