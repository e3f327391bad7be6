// Loading the program is most of a small plan's time, so the command loads a part when it first uses it.
import { relative, resolve, sep } from "node:path";
import { build } from "esbuild";

/**
 * Folders of `src` that many runs have no use for. An import of one of their `modules` is put off until its first use,
 * if it comes from outside the folder or from one of the folder's `callers`. Every other import is loaded at once.
 */
const PARTS = {
  carriers: { modules: ["existing", "files", "kubectl", "manifest"], callers: ["index"] },
  "carriers/helm": { modules: ["index", "release", "revision"] },
  "carriers/operators": { modules: ["index"] },
  fix: { modules: ["index", "print/help", "print/in-cdktf/index"] },
  "predict/diagnose": {
    modules: ["placement", "start-errors", "static-volumes"],
    callers: ["binding", "diagnosis", "warnings"],
  },
  "predict/node-changes": { modules: ["index", "lost-data", "node-plugins"], callers: ["planned"] },
  "read/cloud": { modules: ["index", "cluster-changes"] },
  rules: { modules: ["index", "ids", "findings", "one-cause", "data-loss", "data-fate-unknown", "data-left-behind"] },
  runbook: { modules: ["index"] },
  "terraform/values": {
    modules: ["blocks", "convert", "decoding", "expression", "module"],
    callers: ["argument", "evaluator"],
  },
};

const parts = Object.entries(PARTS).map(([folder, { modules, callers = [] }]) => {
  const fileOf = (module) => `src/${folder}/${module}.ts`;
  return {
    name: `cli-${folder.replaceAll("/", "-")}`,
    folder: `src/${folder}`,
    files: modules.map(fileOf),
    callers: callers.map(fileOf),
  };
});

export const PART_ENTRY_POINTS = parts.map(({ name }) => ({ in: name, out: name }));

const fromRoot = (...paths) => relative(".", resolve(...paths)).replaceAll(sep, "/");

/** Puts each part, and each module that `import()` names, in a file of its own. */
export function onDemand(main) {
  // esbuild makes a chunk for each set of importers, and Node is slow to open many files. Once every file also imports
  // `main`, all that `main` needs has the same importers, and is one chunk.
  const entryOf = (files) => ({
    contents: [`import "./${main}";`, ...files.map((file) => `export * from "./${file}";`)].join("\n"),
    resolveDir: resolve("."),
  });
  return {
    name: "on-demand",
    async setup(plugin) {
      const exported = await exportsByFile();
      plugin.onResolve({ filter: /^cli-/ }, ({ path }) => ({ path, namespace: "part" }));
      plugin.onResolve({ filter: /^\./ }, ({ kind, path, importer, namespace, resolveDir }) => {
        if (namespace === "getters") return { path, external: true };
        if (namespace === "part") return undefined;
        const target = fromRoot(resolveDir, path);
        if (kind === "dynamic-import") return { path: target, namespace: "imported" };
        const file = [`${target}.ts`, `${target}/index.ts`].find((each) => exported.has(each));
        return file && isPutOff(partOf(file), fromRoot(importer)) ? { path: file, namespace: "getters" } : undefined;
      });
      plugin.onLoad({ filter: /./, namespace: "part" }, ({ path }) =>
        entryOf(parts.find(({ name }) => name === path).files),
      );
      plugin.onLoad({ filter: /./, namespace: "imported" }, ({ path }) => entryOf([path]));
      plugin.onLoad({ filter: /./, namespace: "getters" }, ({ path }) => ({
        contents: gettersOf(exported.get(path), partOf(path)),
      }));
    },
  };
}

const partOf = (file) => parts.find(({ files }) => files.includes(file));

const isPutOff = ({ folder, callers }, importer) => !importer.startsWith(`${folder}/`) || callers.includes(importer);

/** Stands in for a module of a part. */
function gettersOf(names, part) {
  const getters = names.map((name) => `get ${name}() { return (part ??= require("./${part.name}.js")).${name}; }`);
  return `let part; module.exports = { ${getters.join(", ")} };`;
}

async function exportsByFile() {
  const entryPoints = parts.flatMap(({ files }) => files);
  const { metafile } = await build({ entryPoints, format: "esm", metafile: true, write: false, outdir: "dist" });
  const exported = new Map(Object.values(metafile.outputs).map(({ entryPoint, exports }) => [entryPoint, exports]));
  for (const { folder, files } of parts) {
    const names = files.flatMap((file) => exported.get(file));
    const twice = names.find((name, index) => names.indexOf(name) !== index);
    if (twice) throw new Error(`two modules of ${folder} export \`${twice}\`, and would share one file`);
  }
  return exported;
}
