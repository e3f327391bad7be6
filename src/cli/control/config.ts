import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AnalyzeOptions } from "../../options";
import type { Severity } from "../../rules/finding";
import { foldersUpFrom, pathFrom, repositoryRoot } from "../files";
import { readDocuments } from "../input/documents";
import type { FailOn } from "./exit-code";

const NAMES = [".pvc-preflight.yaml", ".pvc-preflight.yml"];

export interface Config extends Pick<
  AnalyzeOptions,
  "platform" | "volumeZones" | "ignoreVolumeAz" | "autoscaling" | "drivers"
> {
  readonly file: string;
  readonly failOn?: FailOn;
  readonly rules: ReadonlyMap<string, Severity | "off">;
  readonly ignore: readonly Ignore[];
}

/** At least one of `rule` and `address` is set. */
export interface Ignore {
  readonly rule?: string;
  readonly address?: string;
  readonly reason?: string;
}

/** The named file, or else the nearest one from the working directory up to the top of the repository. */
export async function loadConfig(file = findConfig()): Promise<Config | undefined> {
  if (file === undefined) return undefined;
  const documents = await readDocuments(file, "the configuration is a YAML file that begins with `version: 1`");
  const { parseConfig } = await import("./config-schema.js");
  return parseConfig(documents, file);
}

function findConfig(): string | undefined {
  const folders = foldersUpFrom(process.cwd());
  const found = folders
    .slice(0, folders.indexOf(repositoryRoot()) + 1)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((file) => existsSync(file));
  return found && pathFrom(".", found);
}
