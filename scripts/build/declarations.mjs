import { relative } from "node:path";
import ts from "typescript";

/** The .d.ts files of `entries` and what they import. `npm run typecheck` does the checking. */
export function declarations(entries) {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  const emit = { declaration: true, emitDeclarationOnly: true, noCheck: true, outDir: "dist/types" };
  const files = [];
  const { diagnostics } = ts
    .createProgram(entries, { ...options, ...emit })
    .emit(undefined, (path, text) => files.push([relative("dist", path), text]));
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  return files;
}
