import { cpSync, existsSync, mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "./run";

/** Packs this checkout, and copies it, uncommitted changes too, into a repository that has never been built. */
export default function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pvc-preflight-package-")));
  const repository = join(scratch, "repository");
  const files = run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((name) => existsSync(name))) cpSync(file, join(repository, file));
  run(repository, "git", "init");
  run(repository, "git", "add", ".");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  run(repository, "git", ...identity, "commit", "--message=Copy");

  const packed = run(".", "npm", "pack", "--silent", "--pack-destination", scratch).trim().split("\n").at(-1);
  provide("scratch", scratch);
  provide("repository", repository);
  provide("tarball", join(scratch, packed));
  return () => rm(scratch, { recursive: true });
}
