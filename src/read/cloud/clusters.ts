import { toStorageClass } from "../../catalog/platforms";
import type { NodePool } from "../../model/cloud";
import type { DriverRemoval } from "../../model/node-changes";
import type { NodePlugin } from "../../model/node-plugin";
import { distinct, NONE } from "../../util/collections";
import type { PlanEntry } from "../../terraform/plan-entry";
import type { CloudPlan, ClusterFacts, ClusterService, ManagedPool } from "./cloud";
import type { PlannedCluster } from "./cluster-changes";
import { pairPools } from "./pool-changes";
import { Value } from "../../terraform/values/value";
import { lastSegment } from "./names";
import { revealed, secretsOf, withPlacingRevealed, withZonesRevealed } from "./sensitive-pools";

interface Gathering {
  readonly cluster?: PlanEntry;
  readonly name?: string;
  readonly members: PlanEntry[];
  /** Its name and its members before the apply. */
  readonly formerName?: string;
  readonly formerMembers: PlanEntry[];
}

export function readClusters(service: ClusterService, plan: CloudPlan): PlannedCluster[] {
  const describe = (cluster: PlanEntry | undefined, members: readonly PlanEntry[], within: CloudPlan): ClusterFacts =>
    service.describe({ cluster, values: Value.of(cluster ?? {}), members }, within);
  const zones = withZonesRevealed(plan, service.pools);
  const poolsIn = (
    { pools = NONE }: ClusterFacts,
    cluster: PlanEntry | undefined,
    members: readonly PlanEntry[],
    within: CloudPlan,
  ): ManagedPool[] => {
    const reveal = (entry: PlanEntry): PlanEntry =>
      service.pools ? withPlacingRevealed(entry, pools, service.pools) : entry;
    const [shownCluster, shown] = [cluster && reveal(cluster), members.map(reveal)];
    const isSame = shownCluster === cluster && shown.every((member, index) => member === members[index]);
    const read =
      isSame && zones.texts.length === 0
        ? pools
        : (describe(shownCluster, shown, { ...within, ofType: zones.ofType, notChecked: [] }).pools ?? NONE);
    return read.map((pool) => revealed(pool, service.pools, cluster));
  };
  return gather(service, plan).map(({ cluster, name, members, formerMembers }) => {
    const facts = describe(cluster, members, plan);
    // The configuration says nothing of what was.
    const formerPlan = { ...plan, written: () => undefined, mentionedBy: () => NONE };
    const formerCluster = cluster && asItWas(cluster);
    const former = describe(formerCluster, formerMembers, formerPlan);
    const { platform, pools = [], autoscales = false, addOns = [], removedDrivers = [] } = facts;
    const { nodeMarker } = former;
    return {
      name,
      cloud: {
        resource: cluster?.resource.mode === "managed" ? cluster.resource : undefined,
        platform,
        pools: cluster?.resource.action === "delete" ? [] : pools.filter(canHaveNodes).map(toNodePool),
        autoscales,
        fargate: facts.fargate ?? [],
        addOnsWithoutCredentials: facts.addOnsWithoutCredentials ?? [],
        nodePlugins: lastingPlugins(former, facts, plan),
        addedDrivers: distinct(addOns.map(({ driver }) => driver)),
        removedDrivers: removedDrivers.map(({ driver }) => driver),
        addedClasses: addOns.flatMap(({ classes = [], resource = cluster?.resource }) =>
          classes.map((shipped) => ({ ...toStorageClass(shipped), resource })),
        ),
        // The provider deletes by the settings in the state.
        deletesDisk: former.deletesDisk,
      },
      service: service.pools,
      pools: pairPools(
        poolsIn(former, formerCluster, formerMembers, formerPlan),
        poolsIn(facts, cluster, members, plan),
      ),
      secrets: [...(former.pools ?? NONE), ...pools].flatMap((pool) =>
        service.pools ? secretsOf(pool, service.pools, cluster, zones.texts) : NONE,
      ),
      removedDrivers: cluster && !cluster.before ? NONE : driversRemoved(former, facts, cluster),
      mayOwn: ({ labels }) =>
        !nodeMarker ||
        (labels.get(nodeMarker.label) ?? nodeMarker.value).toLowerCase() === nodeMarker.value.toLowerCase(),
    };
  });
}

function asItWas({ resource, before }: PlanEntry): PlanEntry | undefined {
  return before && { resource, before, after: before };
}

const canHaveNodes = ({ size, autoscales }: ManagedPool): boolean => autoscales || size !== 0;

function toNodePool({
  resource,
  zones,
  zonesAssumption,
  labels,
  userData,
  taints,
  autoscales,
  isZonal,
  hasUltraSsd,
}: ManagedPool): NodePool {
  return {
    resource,
    zones,
    zonesAssumption,
    labels: userData ? undefined : labels,
    taints,
    autoscales,
    isZonal,
    hasUltraSsd,
  };
}

/** Of the add-ons that stay. */
function lastingPlugins(before: ClusterFacts, after: ClusterFacts, { notChecked }: CloudPlan): NodePlugin[] {
  return (before.addOns ?? NONE).flatMap(({ driver, resource, nodePlugins: old }) => {
    const addOn = after.addOns?.find((other) => other.driver === driver && other.resource === resource);
    if (!addOn || !old) return NONE;
    const fresh = addOn.nodePlugins?.map(({ pod }) => pod);
    if (fresh) return old.map(({ name, pod, path }) => ({ driver, resource, path, name, before: pod, after: fresh }));
    if (resource?.action === "update")
      notChecked.push({
        message: "an add-on's new settings cannot be read, so its node plugin is taken to stay on its nodes",
        address: resource.address,
      });
    return NONE;
  });
}

function driversRemoved(before: ClusterFacts, after: ClusterFacts, cluster: PlanEntry | undefined): DriverRemoval[] {
  const lacks = (list: readonly { readonly driver: string }[] | undefined, name: string): boolean =>
    !list?.some(({ driver }) => driver === name);
  const addOns = (before.addOns ?? NONE).filter(
    ({ driver, isPreserved }) => !isPreserved && lacks(after.addOns, driver),
  );
  const settings = (after.removedDrivers ?? NONE).filter(({ driver }) => lacks(before.removedDrivers, driver));
  // Terraform starts both at once, and the cloud refuses a second add-on of a name.
  const contested = (before.addOns ?? NONE).flatMap(({ driver, resource, isPreserved }) => {
    const rival = after.addOns?.find(
      (other) => other.driver === driver && other.resource?.action === "create",
    )?.resource;
    const assumption = `\`${rival?.address}\` is created before the old add-on has gone, and so fails`;
    return resource?.action === "delete" && !isPreserved && rival ? { driver, resource, rival, assumption } : NONE;
  });
  return [
    ...contested,
    // One that comes with a cluster mode has neither a resource nor a setting.
    ...addOns.flatMap(({ driver, resource, path }) =>
      resource || path ? { driver, resource: resource ?? cluster?.resource, path } : [],
    ),
    ...settings.map((setting) => ({ ...setting, resource: cluster?.resource })),
  ];
}

/** Puts each pool and add-on with its cluster. A data source that reads a cluster of the plan is no second cluster. */
function gather({ clusterType, memberTypes }: ClusterService, plan: CloudPlan): Gathering[] {
  const clusters = plan.ofType(clusterType).filter(({ resource }) => !resource.deposed);
  const start = (cluster: PlanEntry): Gathering => ({
    cluster,
    name: nameIn(cluster, "name"),
    formerName: nameIn(asItWas(cluster) ?? cluster, "name"),
    members: [],
    formerMembers: [],
  });
  const gatherings = clusters.filter(({ resource }) => resource.mode === "managed").map(start);

  for (const source of clusters.filter(({ resource }) => resource.mode === "data")) {
    if (!ownersOf(source, "name", gatherings, plan).length) gatherings.push(start(source));
  }
  for (const member of plan.lasting) {
    const attribute = Object.hasOwn(memberTypes, member.resource.type) && memberTypes[member.resource.type];
    if (!attribute) continue;
    const owners = ownersOf(member, attribute, gatherings, plan);
    for (const owner of owners) owner.members.push(member);
    if (!owners.length) gatherings.push({ name: nameIn(member, attribute), members: [member], formerMembers: [] });
  }
  for (const [type, attribute] of Object.entries(memberTypes))
    for (const member of plan.ofType(type)) {
      const former = member.resource.mode === "managed" && asItWas(member);
      if (!former) continue;
      const name = nameIn(former, attribute);
      const named = gatherings.filter((each) => (each.formerName ?? each.name) === name);
      const owners = named.length === 1 ? named : ownersOf(member, attribute, gatherings, plan);
      for (const owner of owners) owner.formerMembers.push(former);
      if (!owners.length) gatherings.push({ name, members: [], formerMembers: [former] });
    }
  return gatherings;
}

/** In doubt, every cluster that it may belong to: a pool or a driver too many hides a fault, but invents none. */
function ownersOf(entry: PlanEntry, attribute: string, all: readonly Gathering[], plan: CloudPlan): Gathering[] {
  const name = nameIn(entry, attribute);
  const named = all.filter((each) => name === undefined || each.name === undefined || each.name === name);
  if (named.length < 2) return named;
  const { address } = plan.written(entry, [attribute])?.notes.owner ?? {};
  const referenced = named.filter(({ cluster }) => cluster && cluster.resource.address === address);
  return referenced.length ? referenced : named;
}

/** Google and Azure may name a cluster by an id that ends in its name. */
function nameIn(entry: PlanEntry, attribute: string): string | undefined {
  const { text } = Value.of(entry).at(attribute);
  return text && lastSegment(text).toLowerCase();
}
