import { basename } from "node:path";
import { build, transform } from "esbuild";
import { TARGET } from "./target.mjs";

const BUNDLE = { ...TARGET, bundle: true, write: false, outdir: "dist" };

/** One script that exports a function for each bin. */
export async function bundleCli(bins, vendor) {
  const contents = Object.entries(bins)
    .map(([name, file]) => `exports["${name}"] = () => require("./${file}");`)
    .join("\n");
  const { outputFiles } = await build({ ...BUNDLE, stdin: { contents, resolveDir: "." }, plugins: [vendor.plugin] });
  return outputFiles[0].text;
}

/** `cached` names the scripts that have compiled code beside them. */
export async function bundleLauncher(bin, cached) {
  const { outputFiles } = await build({
    ...BUNDLE,
    entryPoints: ["scripts/build/launcher.cjs"],
    define: { BIN: JSON.stringify(bin), CACHED: JSON.stringify(cached.map((name) => `./${name}`)) },
  });
  return outputFiles[0].text;
}

/** The libraries share one copy of the analyzer. esbuild splits only ES modules, so each piece is then converted. */
export async function bundleLibraries(entryPoints, vendor) {
  const { outputFiles } = await build({
    ...BUNDLE,
    entryPoints,
    plugins: [vendor.plugin],
    format: "esm",
    splitting: true,
    chunkNames: "core",
  });
  return Promise.all(outputFiles.map(async ({ path, text }) => [basename(path), (await transform(text, TARGET)).code]));
}
