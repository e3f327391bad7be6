import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Replaces each file in one step, so that a run or a test in progress never reads half of one. */
export function writeChanged(folder, files) {
  for (const [name, content] of files) {
    const path = join(folder, name);
    const bytes = Buffer.from(content);
    if (existsSync(path) && readFileSync(path).equals(bytes)) continue;
    const partial = `${path}.${process.pid}.tmp`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(partial, bytes, { mode: bytes.toString("utf8", 0, 2) === "#!" ? 0o755 : 0o644 });
    renameSync(partial, path);
  }
}

/** Removes what earlier builds left, so that it is not packed. */
export function removeOthers(folder, files) {
  const kept = new Set([...files.keys()].map((name) => join(folder, name)));
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && !kept.has(path) && !path.endsWith(".tmp")) rmSync(path, { force: true });
  }
}
