import { NONE } from "../../model/collections";
import { type Claim, keyOf, type Volume } from "../../model/objects";
import { alters } from "../../model/resource";
import { finalOf } from "../cluster/inventory";
import { type Mismatch, mismatches, mismatchesWhenReserved } from "../cluster/volume-pool";
import { type Doubt, DOUBTS } from "../doubts";
import type { Cause } from "../problem";
import { type ClaimState, declarationKey, type Fault, type Run } from "../simulate/run";

/** Spare volumes that are compared with a claim, in search of the one that was meant for it. */
const MOST_COMPARED = 100;

/** Why Terraform has not created a volume that the claim needs. */
type WhyAbsent = (volume: Volume) => Fault | undefined;

export function faultOfClaim(
  state: ClaimState,
  cause: Cause,
  doubts: readonly Doubt[],
  key = `claim ${declarationKey(state)}`,
): Fault {
  return { cause, key, doubts };
}

export function silent(doubts: readonly Doubt[]): Fault {
  return { key: "", doubts };
}

/** Why a claim did not get the volume that it names. */
export function namedVolumeFault(run: Run, site: ClaimState, name: string, whyAbsent: WhyAbsent): Fault {
  const { inventory } = run.cluster;
  const found = run.volumes.get(name);
  const volume = found?.volume;
  if (!volume) {
    const planned = finalOf(inventory.volumes.get(name));
    const volumes = [...inventory.volumes.keys()].slice(0, MOST_COMPARED).filter((other) => other !== name);
    return (
      (planned && whyAbsent(planned)) ??
      faultOfClaim(
        site,
        { kind: "volume-missing", site, name, volumes },
        run.cluster.excuses(`PersistentVolume/${name}`),
      )
    );
  }
  if (found.releasedBy !== undefined && (found.releasedBy === site.key || volume.phase !== "Bound"))
    return faultOfClaim(site, { kind: "volume-released", site, volume }, NONE);
  const className = site.info?.name ?? "";
  if (found.claim && !volume.claimRef) return noVolumeLeft(run, site, [volume], NONE);
  const wrong: readonly Mismatch[] = volume.claimRef
    ? ["reserved"]
    : found.terminating
      ? ["deleted"]
      : mismatches(site.claim, className, volume);
  // Only a class that was assumed can make the mismatch itself an assumption.
  const doubts =
    wrong.every((mismatch) => mismatch === "class") && site.claim.className === undefined
      ? (site.info?.doubts ?? NONE)
      : NONE;
  return faultOfClaim(
    site,
    { kind: "volume-mismatch", site, volume, given: site.info, mismatches: wrong },
    site.claim.unknown.includes("class") ? [DOUBTS.unresolvedName] : doubts,
  );
}

/** Why no static volume is left for a claim that nothing provisions. */
export function noVolumeFault(run: Run, site: ClaimState, whyAbsent: WhyAbsent): Fault {
  const { cluster } = run;
  const { claim, info } = site;
  const className = info?.name ?? "";
  if (cluster.pool.hasUnknown || claim.unknown.some((field) => field !== "size")) return silent([DOUBTS.unknownVolume]);
  const isUndefaulted = !info && !cluster.isClosed("StorageClass");
  const doubts = [
    ...(info?.doubts ?? NONE),
    ...(isUndefaulted ? [DOUBTS.noDefaultClass] : NONE),
    ...(cluster.isClosed("PersistentVolume") ? NONE : [DOUBTS.otherVolumes]),
    ...cluster.excuses(),
  ];

  const suitable = [
    ...cluster.pool.reservedFor(site.key).filter((volume) => mismatchesWhenReserved(claim, volume).length === 0),
    ...cluster.pool.candidates(claim, className),
  ];
  for (const volume of suitable.slice(0, MOST_COMPARED)) {
    const found = run.volumes.get(volume.name);
    const fault = found
      ? found.releasedBy === site.key && faultOfClaim(site, { kind: "volume-released", site, volume }, doubts)
      : whyAbsent(volume);
    if (fault) return fault;
  }
  const near = nearMiss(run, site, className, true);
  const taken = suitable.filter(({ name }) => run.volumes.get(name)?.claim);
  if (near && (taken.length === 0 || near.volume.className === className))
    return faultOfClaim(site, { kind: "volume-mismatch", site, given: info, ...near }, doubts);
  if (taken.length > 0 || info?.standing === "known" || info?.name === "")
    return noVolumeLeft(run, site, taken, doubts);
  if (!info) return faultOfClaim(site, { kind: "no-class", site, classes: cluster.classes.names() }, doubts);
  // No volume bears the guess out.
  if (info.isGuess) return silent(doubts);
  return faultOfClaim(site, { kind: "class-missing", site, className, classes: cluster.classes.names() }, info.doubts);
}

/** Whichever claim loses, the shortage is one problem. */
function noVolumeLeft(run: Run, site: ClaimState, volumes: readonly Volume[], doubts: readonly Doubt[]): Fault {
  const className = site.info?.name ?? "";
  const takenBy = volumes.slice(0, MOST_COMPARED).flatMap(({ name }) => run.volumes.get(name)?.claim?.key ?? []);
  const cause = { kind: "no-volume-left", site, className, late: site.info?.late ?? false, volumes, takenBy } as const;
  return faultOfClaim(
    site,
    cause,
    doubts,
    volumes.length > 0 ? `shortage ${className} ${run.scenario.volumes[0]?.key}` : undefined,
  );
}

/** The unclaimed volume that comes closest to suiting the claim. One of another class counts only if that is all. */
export function nearMiss(
  { cluster: { pool } }: Run,
  { claim, key }: ClaimState,
  className: string,
  anyClass: boolean,
): { volume: Volume; mismatches: readonly Mismatch[] } | undefined {
  const reserved = pool
    .reservedFor(key)
    .filter(({ claimRef }) => !claimRef?.uid)
    .map((volume) => ({ volume, mismatches: mismatchesWhenReserved(claim, volume) }));
  const compare = (volume: Volume): { volume: Volume; mismatches: Mismatch[] } => ({
    volume,
    mismatches: [
      ...(volume.claimRef && keyOf(volume.claimRef) !== key ? (["reserved"] as const) : NONE),
      ...mismatches(claim, className, volume),
    ],
  });
  const ofClass = (pool.spare().get(className) ?? NONE).slice(0, MOST_COMPARED).map(compare);
  const others = anyClass
    ? [...pool.spare().values()]
        .slice(0, MOST_COMPARED)
        .flatMap((volumes) => volumes.slice(0, 10).filter(isWritten).map(compare))
    : NONE;
  return [
    ...reserved,
    ...ofClass.sort((a, b) => a.mismatches.length - b.mismatches.length),
    ...others.filter((other) => other.mismatches.length === 1),
  ].find((near) => near.mismatches.length > 0);
}

export function isWritten({ resource }: Volume | Claim): boolean {
  return resource !== undefined && alters(resource.action);
}
