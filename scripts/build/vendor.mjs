import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { basename } from "node:path";
import { build } from "esbuild";
import { TARGET } from "./target.mjs";

const require = createRequire(import.meta.url);
const PEERS = Object.keys(require("../../package.json").peerDependencies);

const isPeer = (specifier) => PEERS.some((peer) => `${specifier}/`.startsWith(`${peer}/`));

/** Gives each third-party import a file of its own, so that a run parses only the libraries that it calls. */
export class Vendor {
  #modules = new Map();
  #assets = new Map();

  plugin = {
    name: "vendor",
    setup: (bundler) =>
      bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
        kind === "entry-point" ? undefined : { path: this.#place(path, kind), external: true },
      ),
  };

  #place(specifier, kind) {
    if (isBuiltin(specifier) || isPeer(specifier) || specifier.startsWith("pvc-preflight/")) return specifier;
    if (kind === "require-resolve") {
      const name = `vendor/${basename(specifier)}`;
      this.#assets.set(name, require.resolve(specifier));
      return `./${name}`;
    }
    const name = `vendor/${specifier.replace(/^@|\.js$/g, "").replaceAll("/", "-")}.js`;
    this.#modules.set(name, specifier);
    return `./${name}`;
  }

  /** Call once our own code is bundled. `inputs` are the third-party files that went in. */
  async bundle() {
    const files = [...this.#assets].map(([name, path]) => [name, readFileSync(path)]);
    const inputs = [...this.#assets.values()];
    for (const [name, specifier] of this.#modules) {
      const { outputFiles, metafile } = await build({
        ...TARGET,
        stdin: { contents: `module.exports = require(${JSON.stringify(specifier)});`, resolveDir: "." },
        bundle: true,
        minify: true,
        // The `main` of jsonc-parser is UMD, whose imports a bundler cannot follow.
        mainFields: ["module", "main"],
        write: false,
        metafile: true,
      });
      files.push([name, outputFiles[0].text]);
      inputs.push(...Object.keys(metafile.inputs).filter((input) => input !== "<stdin>"));
    }
    return { files, inputs };
  }
}
