import { posix, relative, sep } from "node:path";
import ts from "typescript";

/** The .d.ts files of `entries`, and those that they refer to. `npm run typecheck` does the checking. */
export function declarations(entries) {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  const emit = {
    declaration: true,
    emitDeclarationOnly: true,
    noCheck: true,
    stripInternal: true,
    outDir: "dist/types",
  };
  const emitted = new Map();
  const { diagnostics } = ts
    .createProgram(entries, { ...options, ...emit })
    .emit(undefined, (path, text) => emitted.set(relative("dist", path).replaceAll(sep, "/"), text));
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));

  const needed = new Set(entries.map((entry) => `types/${entry.replace(/\.ts$/, ".d.ts")}`));
  for (const name of needed)
    for (const { fileName } of ts.preProcessFile(emitted.get(name)).importedFiles) {
      if (!fileName.startsWith(".")) continue;
      const stem = posix.join(posix.dirname(name), fileName.replace(/\.js$/, ""));
      needed.add(emitted.has(`${stem}.d.ts`) ? `${stem}.d.ts` : `${stem}/index.d.ts`);
    }
  return [...needed].map((name) => [name, emitted.get(name)]);
}
