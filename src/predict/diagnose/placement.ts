import { distinct, NONE } from "../../model/collections";
import { matchesAny, type NodeTerms, NODE_NAME, oneOf, SUCCESSOR_LABELS, ZONE } from "../../model/labels";
import { identityOf, isPlaceholder, type Volume } from "../../model/objects";
import type { Workload } from "../../model/workload";
import { isCreated } from "../cluster/inventory";
import { type Host, requirementsOf } from "../cluster/nodes";
import { zoneLabelsAdmit } from "../cluster/reach";
import { type Doubt, DOUBTS } from "../doubts";
import { type Cause, type Rejection, REJECTIONS, type Tally, type Tie, type Unschedulable } from "../problem";
import { isAvailable } from "../simulate/binder";
import { Filters, tallyRejections } from "../simulate/filters";
import { everyHost } from "../simulate/hosts";
import { ownRejection, toleratesAll, wantsNode } from "../simulate/node-filters";
import type { ClaimState, Fault, PodState, Run } from "../simulate/run";
import { conflictFault } from "./conflicts";

const BY_VOLUME: readonly Rejection[] = ["volume-affinity", "no-volume", "volume-zone"];

/** Everything assumed about the pod's claims and their volumes. */
export function doubtsOfMounts(run: Run, { mounts }: PodState): Doubt[] {
  return mounts.flatMap(({ key }) => {
    const state = run.claims.get(key);
    return state ? [...state.doubts, ...(state.volume?.doubts ?? (state.info?.late ? state.info.doubts : NONE))] : NONE;
  });
}

export function unschedulable(run: Run, pod: PodState, workload: Workload, tally: Tally): Unschedulable {
  const hosts = everyHost(run);
  const zones = distinct(
    hosts
      .filter((host) => (pod.host ? host.name === pod.host.name : !ownRejection(pod.spec, host)))
      .flatMap(({ labels }) => labels.get(ZONE) ?? []),
  );
  const untolerated = hosts
    .filter((host) => wantsNode(pod.spec, host))
    .flatMap(({ taints }) => taints.filter((taint) => !toleratesAll(pod.spec, [taint])));
  return {
    workload,
    rejections: hosts.some(({ imagined }) => imagined) ? undefined : tally,
    decisive: tally.at(-1)?.[0] ?? "node-affinity",
    podZones: zones.some(isPlaceholder) ? NONE : zones.sort(),
    taints: distinct(untolerated.map(({ key, value, effect }) => `${key}${value && `=${value}`}:${effect}`)),
  };
}

/** Why the scheduler finds no node for a pod whose claims are ready for it. */
export function placementFault(
  run: Run,
  pod: PodState,
  workload: Workload,
  whyNoVolume: (state: ClaimState) => Fault,
): Fault {
  const hosts = everyHost(run);
  const filters = new Filters(run, pod);
  const failure = unschedulable(run, pod, workload, tallyRejections(filters, hosts));
  const reached = hosts.filter((host) => filters.rejection(host) === failure.decisive);

  for (const mount of pod.mounts) {
    const state = run.claims.get(mount.key);
    const holder = state
      ? filters.singlePodHolder(state)
      : failure.decisive === "disk-conflict" && reached[0] && filters.diskHolder(mount, reached[0]);
    if (holder) return conflictFault(pod, workload, mount, holder, state ? "single-pod" : "disk-conflict", NONE);
  }
  const doubts = doubtsOfMounts(run, pod);
  const isOld = (other: PodState): boolean => other.owner === pod.owner && other.revision !== pod.revision;
  const withoutOld = new Filters(run, pod, isOld);
  if (pod.owner?.pods.some(isOld) && hosts.some((host) => !withoutOld.rejection(host)))
    return faultOfPod(workload, { kind: "rollout-blocked", unschedulable: failure }, doubts);

  // A claim with no volume left anywhere is the binder's problem, whatever else rules nodes out.
  const isEligible = hosts.some((host) => !ownRejection(pod.spec, host));
  const starved = filters.late.find(
    (state) => !state.selectedNode && !state.info?.provisions && !freeVolumes(run, state).length,
  );
  if (starved && isEligible) return whyNoVolume(starved);
  const fault = constraintFault(run, pod, filters, failure, doubts);
  const unserved = failure.decisive === "no-volume" && reached[0] && filters.unservedOn(reached[0]);
  return unserved && fault.cause?.kind === "no-node" ? whyNoVolume(unserved) : fault;
}

/** Tells volumes that are out of reach from the pod's own constraints. Also for a pod that an autoscaler must help. */
export function constraintFault(
  run: Run,
  pod: PodState,
  filters: Filters,
  failure: Unschedulable,
  assumed: readonly Doubt[],
): Fault {
  const { workload } = failure;
  const hosts = everyHost(run);
  const eligible = pod.host && pod.spec.nodeName ? [pod.host] : hosts.filter((host) => !ownRejection(pod.spec, host));
  const admits = (tie: Tie, host: Host): boolean => {
    const reach = run.claims.get(`${tie.site.namespace}/${tie.site.name}`)?.volume?.reach;
    return (
      matchesAny(tie.terms, host.labels) ||
      (reach !== undefined && !reach.affinity && zoneLabelsAdmit(reach, host.labels))
    );
  };
  const ties = [...filters.bound, ...filters.late]
    .flatMap((state) => tieOf(run, state) ?? [])
    .filter((tie) => eligible.some((host) => !admits(tie, host)));
  const blocking = ties.find((tie) => !eligible.some((host) => admits(tie, host)));

  const keys = [...requirementsOf(pod.spec), ...ties.flatMap(({ terms }) => terms.flat())]
    .filter(({ operator }) => operator === "In" || operator === "Exists")
    .map(({ key }) => key);
  const absent = keys.filter((key) => !hosts.some(({ labels }) => labels.has(key)));
  const doubts = [
    ...assumed,
    ...(absent.some((key) => key.includes("topology")) && mayLabelNodes(run) ? [DOUBTS.laterLabel] : NONE),
  ];
  const old = absent.find((key) => SUCCESSOR_LABELS.has(key));
  if (old) return oldLabelFault(old, failure, ties, doubts);

  const [first, ...others] = blocking ? [blocking] : ties;
  if (!first || !(blocking || BY_VOLUME.includes(failure.decisive))) {
    const isCramped = REJECTIONS.indexOf(failure.decisive) > REJECTIONS.indexOf("volume-zone");
    const fault = faultOfPod(
      workload,
      { kind: "no-node", unschedulable: failure, tie: isCramped ? first : undefined },
      doubts,
    );
    // Whichever pods are left over, full nodes are one problem.
    return failure.decisive === "attach-limit"
      ? { ...fault, key: `attach-limit ${run.scenario.workloads[0]?.key}` }
      : fault;
  }
  const state = run.claims.get(`${first.site.namespace}/${first.site.name}`);
  const zone = first.storageClass?.parameters.get(state?.info?.driver?.volumeZoneParameter ?? "");
  if (zone && first.storageClass && state?.isNew && state.volume && !state.volume.volume) {
    const cause = {
      kind: "zone-mismatch",
      outcome: "no-node-in-zone",
      site: first.site,
      storageClass: first.storageClass,
      zone,
      otherZones: failure.podZones,
      unschedulable: failure,
    } as const;
    return {
      cause,
      key: `zone ${first.storageClass.name}`,
      doubts: [...doubts, ...(run.cluster.settings.ignoreVolumeAz === undefined ? [DOUBTS.ignoreVolumeAz] : NONE)],
    };
  }
  const moved = pod.owner?.slot.current !== undefined && state?.isNew === false;
  return faultOfPod(
    workload,
    { kind: "out-of-reach", unschedulable: failure, ties: [first, ...others], moved },
    doubts,
  );
}

export function faultOfPod(workload: Workload, cause: Cause, doubts: readonly Doubt[]): Fault {
  return { cause, key: `pod ${identityOf(workload)}`, doubts };
}

function oldLabelFault(key: string, failure: Unschedulable, ties: readonly Tie[], doubts: readonly Doubt[]): Fault {
  const tie = ties.find(({ terms }) => terms.flat().some((requirement) => requirement.key === key));
  const { workload } = failure;
  const subject = tie?.volume ?? tie?.storageClass ?? workload;
  const path =
    subject.kind === "PersistentVolume"
      ? ["spec", "nodeAffinity"]
      : subject.kind === "StorageClass"
        ? ["allowedTopologies"]
        : workload.pod.path;
  return {
    cause: { kind: "old-zone-label", subject, path, key, unschedulable: failure },
    key: `old-label ${identityOf(subject)}`,
    doubts,
  };
}

function mayLabelNodes({ cluster }: Run): boolean {
  const { unseen, cloud } = cluster.world;
  return (
    unseen.length > 0 ||
    (cloud?.addedDrivers.some((name) => !cluster.isRegistered(name)) ?? false) ||
    [...cluster.inventory.drivers.values()].some(isCreated)
  );
}

function freeVolumes(run: Run, { claim, info }: ClaimState): Volume[] {
  return run.cluster.pool.candidates(claim, info?.name ?? "").filter((volume) => isAvailable(run, volume));
}

/** What confines a claim to some nodes, if anything does. */
function tieOf(run: Run, site: ClaimState): Tie | undefined {
  const { volume, info, selectedNode } = site;
  const storageClass = info?.storageClass;
  const tie = (by: Tie["by"], terms: NodeTerms | undefined, named?: Volume): Tie | undefined =>
    terms && { site, by, terms, volume: named, storageClass };
  if (volume?.floating) return tie("existing-volume", storageClass?.allowedTopologies);
  if (volume) {
    const { affinity, zoneLabels } = volume.reach;
    const terms = (affinity ?? (zoneLabels.length > 0 ? [NONE] : undefined))?.map((term) => [...term, ...zoneLabels]);
    return tie(volume.pinnedBy ?? (site.isNew ? "static-volume" : "existing-volume"), terms, volume.volume);
  }
  if (selectedNode) return tie("selected-node", [[oneOf(NODE_NAME, [selectedNode])]]);
  if (info?.provisions) return tie("allowed-topologies", storageClass?.allowedTopologies);
  const free = freeVolumes(run, site);
  return free.length > 0 && free.every(({ affinity }) => affinity)
    ? tie(
        "static-volume",
        free.flatMap(({ affinity }) => affinity ?? NONE),
        free[0],
      )
    : undefined;
}
