import { getOrMake, NONE } from "../../model/collections";
import { HOSTNAME, NODE_NAME, oneOf, type Requirement, ZONE } from "../../model/labels";
import { type Claim, type Quota, SELECTED_NODE_ANNOTATION, type Volume } from "../../model/objects";
import { hasStorage, type Pod, type Workload } from "../../model/workload";
import type { Cluster } from "../cluster/cluster";
import { isAltered, namespaceOf, type Slot, versionsOf } from "../cluster/inventory";
import { type Hosts, type Nodes, requirementsOf } from "../cluster/nodes";
import { allowedBy, ANYWHERE, reachOf } from "../cluster/reach";
import { formsOf } from "../cluster/volume-pool";
import { Links } from "./links";
import { hasPodRules, linkNeighbours } from "./neighbours";
import { linkAttachLimits, linkQuotas, templatesOf } from "./scarcity";
import { type Step, stepsOf } from "./steps";

interface Members {
  readonly claims: Slot<Claim>[];
  readonly volumes: Slot<Volume>[];
  readonly workloads: Slot<Workload>[];
  readonly pods: Pod[];
}

/** Objects whose fates are tied together, and to nothing else but through Terraform's order. */
export interface Scenario extends Members {
  readonly steps: readonly Step[];
  readonly hosts: Hosts;
  readonly quotas: ReadonlyMap<string, readonly Slot<Quota>[]>;
  readonly mostReplicas: number;
  readonly podCount: number;
  /** The order of steps, claims or pods can change the outcome. */
  readonly contended: boolean;
  readonly hasPodRules: boolean;
  /** Something in it needs nodes of a certain kind or number. */
  readonly asksOfNodes: boolean;
  /** Where one pod goes can decide whether another finds a node. */
  readonly placementMatters: boolean;
  /** A lone workload without storage: only its own constraints on nodes are checked. */
  readonly isBystander: boolean;
}

/** Replicas that are followed, in one workload and in a whole plan. */
const MOST_REPLICAS = 300;
const MOST_PODS = 300_000;
/** Above this many steps, only the order that Terraform's graph forces is followed. */
const MOST_INTERLEAVED = 40;

export function scenariosOf(cluster: Cluster, nodes: Nodes): Scenario[] {
  const { claims, volumes, workloads } = cluster.inventory;
  let wanted = 0;
  for (const { planned } of workloads.values()) wanted += Math.min(planned?.replicas ?? 0, MOST_REPLICAS);
  const mostReplicas = wanted <= MOST_PODS ? MOST_REPLICAS : Math.max(3, Math.floor(MOST_PODS / workloads.size));
  const links = new Links(cluster, mostReplicas);
  const { partition } = links;
  linkNeighbours(cluster, links);
  const quotas = linkQuotas(cluster, partition);
  const crowded = linkAttachLimits(cluster, nodes, partition);

  // Only what is tied to something in the plan is worth following.
  const groups = new Map<unknown, Members>();
  const empty = (): Members => ({ claims: [], volumes: [], workloads: [], pods: [] });
  for (const shelf of [workloads, claims, volumes])
    for (const slot of shelf.values())
      if (slot.writer || slot.remover) getOrMake(groups, partition.rootOf(slot), empty);
  for (const slot of workloads.values()) groups.get(partition.rootOf(slot))?.workloads.push(slot);
  for (const slot of claims.values()) groups.get(partition.rootOf(slot))?.claims.push(slot);
  for (const slot of volumes.values()) groups.get(partition.rootOf(slot))?.volumes.push(slot);
  for (const pod of links.pods) groups.get(partition.rootOf(pod))?.pods.push(pod);

  return Array.from(groups.values(), (members): Scenario => {
    // Volumes come first, so that the first order tried is the one in which claims find them.
    const slots: Slot[] = [...members.volumes, ...members.claims, ...members.workloads];
    const steps = stepsOf(slots, cluster);
    const versions = members.workloads.flatMap(versionsOf);
    const isBystander =
      slots.length === 1 && members.pods.length === 0 && versions.length > 0 && !versions.some(hasStorage);
    const ruled = isBystander
      ? NONE
      : [...versions.map(({ pod }) => pod), ...members.pods.map(({ spec }) => spec)].filter(hasPodRules);
    const podCount = isBystander
      ? 1
      : versions.reduce((sum, { replicas }) => sum + Math.min(replicas, mostReplicas), 0);
    const requirements = nodeRequirements(cluster, members, versions);
    const spreadKeys = ruled.flatMap(({ antiAffinity, spread, hostPorts }) => [
      ...[...antiAffinity, ...spread].map(({ topologyKey }) => topologyKey),
      ...hostPorts.map(() => HOSTNAME),
    ]);
    const isCrowded = crowded.size > 0 && slots.some((slot) => crowded.has(slot));
    const hasQuota = quotas.size > 0 && slots.some((slot) => quotas.has(namespaceOf(slot)));
    // The replicas of one new workload with one rule each take one domain, whichever they take first.
    const isSymmetric =
      spreadKeys.length === 1 &&
      ruled.length === 1 &&
      ruled[0]?.affinity.length === 0 &&
      versions.length === 1 &&
      isUnpinned(cluster, members);
    return {
      claims: members.claims,
      volumes: members.volumes,
      workloads: members.workloads,
      pods: members.pods,
      steps,
      hosts: nodes.hostsFor({ requirements, spreadKeys, pods: podCount }),
      quotas,
      mostReplicas: isBystander ? 1 : mostReplicas,
      podCount,
      contended:
        steps.length <= MOST_INTERLEAVED &&
        (hasQuota || isCrowded || isContended(cluster, members, links.seekers, steps)),
      hasPodRules: ruled.length > 0,
      asksOfNodes: ruled.length + requirements.length > 0,
      placementMatters: isCrowded || (ruled.length > 0 && !isSymmetric),
      isBystander,
    };
  });
}

/** Nothing that exists already, and no static volume, ties a pod to some nodes. */
function isUnpinned(cluster: Cluster, { claims, volumes, pods }: Members): boolean {
  return (
    pods.length === 0 &&
    !claims.some(({ current }) => current) &&
    volumes.flatMap(formsOf).every((volume) => reachOf(cluster, volume) === ANYWHERE)
  );
}

function isContended(
  { classes }: Cluster,
  { claims, volumes, workloads }: Members,
  seekers: ReadonlySet<Slot>,
  steps: readonly Step[],
): boolean {
  if (steps.some(({ verb }) => verb === "delete") || workloads.filter(isAltered).length > 1) return true;
  if (volumes.length === 0) return false;
  const seeking = [...claims.filter((slot) => seekers.has(slot)), ...workloads.filter((slot) => seekers.has(slot))];
  if (seeking.length > 1 || (volumes.length > 1 && seeking.length > 0)) return true;
  // One volume and one taker: the order matters only if the provisioner could get there first.
  const takers = volumes.some(({ planned }) => planned?.claimRef) ? [...claims, ...workloads] : seeking;
  const requests = takers.flatMap(({ planned }) =>
    planned?.kind === "Workload" ? templatesOf(planned) : (planned ?? NONE),
  );
  return requests.some(
    (claim) => !claim.volumeName && classes.possibleNames(claim).some((name) => classes.named(name).provisions),
  );
}

/** Every label that something in the scenario looks for on a node. */
function nodeRequirements(
  cluster: Cluster,
  { claims, volumes, pods }: Members,
  workloads: readonly Workload[],
): Requirement[] {
  const requirements: Requirement[] = [];
  const addName = (name: string | undefined): unknown => name && requirements.push(oneOf(NODE_NAME, [name]));
  const addClaim = (claim: Claim): void => {
    addName(claim.annotations.get(SELECTED_NODE_ANNOTATION));
    for (const name of cluster.classes.possibleNames(claim)) {
      const { storageClass, driver } = cluster.classes.named(name);
      const allowed = storageClass && allowedBy(storageClass)?.flat();
      const zone = storageClass?.parameters.get(driver?.volumeZoneParameter ?? "");
      // A class that allows other zones than its volumes' shows that the nodes are not in theirs.
      requirements.push(...(allowed ?? (zone ? [oneOf(ZONE, [zone])] : NONE)));
    }
  };
  for (const workload of workloads) {
    requirements.push(...requirementsOf(workload.pod));
    addName(workload.pod.nodeName);
    templatesOf(workload).forEach(addClaim);
    for (const volume of workload.pod.volumes) {
      const zones = volume.type === "disk" ? cluster.diskOf(volume.source)?.zones : undefined;
      if (zones) requirements.push(oneOf(ZONE, zones));
    }
  }
  for (const slot of claims) versionsOf(slot).forEach(addClaim);
  for (const { spec } of pods) addName(spec.nodeName);
  for (const slot of volumes)
    for (const volume of formsOf(slot)) {
      const reach = reachOf(cluster, volume);
      if (reach !== ANYWHERE)
        requirements.push(
          ...(reach.affinity?.flat() ?? NONE),
          ...reach.zoneLabels,
          ...(reach.diskZones ? [oneOf(ZONE, reach.diskZones)] : NONE),
        );
    }
  return requirements;
}
