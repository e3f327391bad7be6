// Claims that may well bind, but not as their authors meant.
import { NONE } from "../../model/collections";
import type { Volume } from "../../model/objects";
import { dependsOn } from "../../model/world";
import { type Mismatch, mismatches, mismatchesWhenReserved } from "../cluster/volume-pool";
import type { ClaimState, Fault, Run } from "../simulate/run";
import { faultOfClaim, isWritten, nearMiss } from "./binding";

/** The volume without a class that a claim would have bound, had it not been given the default class. */
function classlessVolumeFor(run: Run, { claim }: ClaimState): Volume | undefined {
  const { pool, inventory } = run.cluster;
  if (claim.volumeName) {
    const named = run.volumes.get(claim.volumeName)?.volume ?? inventory.volumes.get(claim.volumeName)?.planned;
    return named?.className === "" && !named.claimRef && mismatches(claim, "", named).length === 0 ? named : undefined;
  }
  // A volume that a free-standing claim elsewhere can take was not meant for this one.
  return pool
    .candidates(claim, "")
    .find((volume) => (run.volumes.has(volume.name) ? !run.volumes.get(volume.name)?.claim : !pool.wanted.has(volume)));
}

/** The provider dropped an empty class. `isStuck` says that the claim does not bind, for a reason of its own. */
export function emptyClassFault(run: Run, site: ClaimState, isStuck: boolean): Fault | undefined {
  const { claim, info: given } = site;
  if (!claim.droppedEmptyClass || !site.isNew) return undefined;
  const fault = (outcome: "pending" | "wrong-disk" | "default-used" | "no-default", volume?: Volume): Fault =>
    faultOfClaim(
      site,
      { kind: "empty-class", site, outcome, given, volume },
      given?.doubts ?? NONE,
      `empty-class ${claim.resource?.address} ${claim.name}`,
    );
  if (!given) return isStuck ? undefined : fault("no-default");
  if (site.volume?.volume) return undefined;
  const found = classlessVolumeFor(run, site);
  // An empty variable often just means "the default". Then a stray volume in the cluster is no sign of more.
  const volume =
    found && (claim.droppedEmptyClass === "literal" || found.resource || claim.volumeName || claim.selector)
      ? found
      : undefined;
  if (isStuck)
    return volume || (claim.selector && !claim.volumeName) || (claim.droppedEmptyClass === "literal" && site.fault)
      ? fault("pending", volume)
      : undefined;
  return volume
    ? fault(claim.selector ? "pending" : "wrong-disk", volume)
    : claim.selector
      ? fault("pending")
      : fault("default-used");
}

/** The claim got a new, empty volume, while one that the plan declares for it stays unused. */
export function bypassFault(run: Run, site: ClaimState): Fault | undefined {
  const { claim, info: given } = site;
  const { pool, world } = run.cluster;
  if (!given || !site.volume || site.volume.volume || claim.volumeName || claim.droppedEmptyClass) return undefined;
  const isAnyDeclared = pool.hasDeclared(given.name) || pool.hasDeclared("") || pool.reservedFor(site.key).length > 0;
  if (!isAnyDeclared) return undefined;
  const fault = (volume: Volume, wrong: readonly Mismatch[]): Fault =>
    faultOfClaim(
      site,
      { kind: "volume-bypassed", site, volume, given, mismatches: wrong },
      given.doubts,
      `bypass ${volume.name}`,
    );
  const isUnused = (volume: Volume): boolean =>
    isWritten(volume) && run.volumes.has(volume.name) && !run.volumes.get(volume.name)?.claim;
  const missed =
    pool.reservedFor(site.key).find(isUnused) ?? pool.candidates(claim, given.name).slice(0, 100).find(isUnused);
  if (missed) return fault(missed, mismatchesWhenReserved(claim, missed));
  if (world.unseen.length > 0) return undefined;
  const classless = claim.className === undefined ? classlessVolumeFor(run, site) : undefined;
  if (classless && isWritten(classless)) return fault(classless, ["class"]);
  const near = nearMiss(run, site, given.name, false);
  const isMeant =
    near?.volume.resource && claim.resource && dependsOn(world.order, claim.resource, near.volume.resource);
  return isMeant && isWritten(near.volume) ? fault(near.volume, near.mismatches) : undefined;
}
