import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { wentWell } from "./judge";
import { readTrials, writeJson } from "./recording";

/** Writes one set-up of one recorded apply as a folder like those of test/cases. */
export function extract(folder: string, name: string, out: string) {
  const trial = readTrials(folder).find((candidate) => candidate.name === name);
  if (!trial) throw new Error(`${folder} holds no set-up ${name}`);
  const { cinder, observed } = trial;
  const { history, surprises, ...happened } = observed;
  mkdirSync(out, { recursive: true });
  copyFileSync(join(folder, `${name}.tf`), join(out, "main.tf"));
  writeJson(join(out, "plan.json"), trial.plan);
  writeJson(join(out, "cluster.json"), trial.snapshot);
  writeJson(join(out, "expected.json"), {
    about: [`A generated set-up: ${history.join(", ") || "as designed"}`, ...surprises].join("; "),
    cluster: "generated",
    // One run cannot tell certainty from chance, so a set-up that went badly is left for a reader to label.
    outcome: wentWell(observed) ? "healthy" : undefined,
    args: cinder && [
      ...["--volume-zones", cinder.volumeZones.join(",")],
      ...["--ignore-volume-az", cinder.ignoreVolumeAz ? "yes" : "no"],
    ],
    observed: happened,
  });
}
