// A zone, a size or a version that comes from a parameter store is sensitive. It still decides which nodes go, so it is
// read, and masked in what is said of its pool.
import type { Path, Resource } from "../../model/resource";
import type { PlanEntry } from "../../terraform/plan-entry";
import { Value } from "../../terraform/values/value";
import { NONE } from "../../util/collections";
import type { CloudPlan, ManagedPool, PoolService } from "./cloud";

export interface PoolSecrets {
  /** Those at which a finding about the pool can stand. */
  readonly resources: readonly Resource[];
  readonly texts: readonly string[];
}

/** Labels and taints stay unread: a finding would print them in forms that no mask knows. */
function placingPaths({ attributes }: PoolService): Path[] {
  return [...attributes.zones, ...attributes.machineType, ...attributes.size];
}

/** The entry, with nothing sensitive in the settings that place its pools' nodes. */
export function withPlacingRevealed(entry: PlanEntry, pools: readonly ManagedPool[], service: PoolService): PlanEntry {
  const blocks = [NONE, ...pools.flatMap(({ resource, block }) => (resource === entry.resource ? [block] : NONE))];
  const paths = blocks.flatMap((block) => placingPaths(service).map((path) => [...block, ...path]));
  return withRevealed(entry, paths);
}

/** The plan's resources, with nothing sensitive in the zones that pools take from them, and what was sensitive. */
export function withZonesRevealed(
  plan: CloudPlan,
  service: PoolService | undefined,
): Pick<CloudPlan, "ofType"> & Pick<PoolSecrets, "texts"> {
  const [type = "", attribute = ""] = service?.zonesFrom ?? NONE;
  const entries = plan.ofType(type);
  const zones = entries.flatMap(({ before, after }) =>
    [before, after].flatMap((value) => value?.at(attribute) ?? NONE),
  );
  const shown = entries.map((entry) => withRevealed(entry, [[attribute]]));
  return {
    ofType: (wanted) => (wanted === type ? shown : plan.ofType(wanted)),
    texts: zones.flatMap((zone) => sensitiveTexts(zone.noting({ conceals: false }))),
  };
}

function withRevealed(entry: PlanEntry, paths: readonly Path[]): PlanEntry {
  const revealAt = (all: Value, path: Path): Value => {
    const setting = all.at(...path);
    return setting.holdsSensitive && setting.whollyKnown ? all.with(path, Value.fromPlan(setting.json)) : all;
  };
  const reveal = (value: Value | undefined): Value | undefined => value && paths.reduce(revealAt, value);
  const [before, after] = [reveal(entry.before), reveal(entry.after)];
  return before === entry.before && after === entry.after ? entry : { ...entry, before, after };
}

/** GKE names a node after its cluster and its pool, so either name counts as the pool's. */
export function revealed(
  pool: ManagedPool,
  service: PoolService | undefined,
  cluster: PlanEntry | undefined,
): ManagedPool {
  const values = pool.values.noting({ conceals: false });
  const name = values.at(service?.nameAttribute ?? "");
  const isNameSensitive =
    (name.sensitive && !pool.name) || namesOfCluster(pool, cluster).some(({ sensitive }) => sensitive);
  return { ...pool, values, ...(isNameSensitive && { name: pool.name ?? name.text, isNameSensitive }) };
}

export function secretsOf(
  pool: ManagedPool,
  { nameAttribute, attributes }: PoolService,
  cluster: PlanEntry | undefined,
  zones: readonly string[],
): PoolSecrets {
  const values = pool.values.noting({ conceals: false });
  const own = [[nameAttribute], ...attributes.zones, ...attributes.machineType].map((path) => values.at(...path));
  const inherited = attributes.zones.flatMap((path) =>
    [cluster?.before, cluster?.after].flatMap((value) => value?.at(...path) ?? NONE),
  );
  const texts = [...own, ...inherited, ...namesOfCluster(pool, cluster)].flatMap(sensitiveTexts);
  return { resources: [pool.resource, ...(cluster ? [cluster.resource] : NONE)], texts: [...texts, ...zones] };
}

function namesOfCluster({ values }: ManagedPool, cluster: PlanEntry | undefined): Value[] {
  return [values.noting({ conceals: false }).at("cluster"), ...(cluster?.before ? [cluster.before.at("name")] : NONE)];
}

function sensitiveTexts(value: Value): string[] {
  return value.sensitive && value.text ? [value.text] : value.members.flatMap(sensitiveTexts);
}
