import {
  HOSTNAME,
  INSTANCE_TYPE,
  knownEntries,
  MACHINE_FAMILY,
  NODE_NAME,
  type Requirement,
  requirementsIn,
} from "../../model/labels";
import { type Key, type Node, sourceOf, type Taint } from "../../model/objects";
import { alters } from "../../model/resource";
import { type Knowable, knownItems, type Name, serialize, show } from "../../model/unknown";
import type { Pod, PodSpec, PodTerm } from "../../model/workload";
import { addTo, getOrMake, groupBy, NONE, once } from "../../util/collections";
import type { Cluster } from "./cluster";
import { versionsOf } from "./inventory";
import { mountKey } from "./live-pods";
import { diskTypeOf } from "./machines";
import type { Demands, NodeInfo } from "./node-info";
import { templateNodes } from "./template-nodes";
import { ZONE_LABELS } from "./topology";

export interface Hosts {
  /** Those that the snapshot or the plan's pools vouch for. */
  readonly known: readonly NodeInfo[];
  /** Any node that could exist or be added. Undefined where there would be too many to try. */
  readonly possible: () => readonly NodeInfo[] | undefined;
}

const AUTOSCALER_LABEL =
  /karpenter\.|cluster-autoscaler|ClusterAutoscaler|^eks\.amazonaws\.com\/compute-type=auto|gke-nodepool=nap-|autopilot/;
/** Every GKE node has it. GKE's autoscaler leaves no mark, so only the plan's pools can show that none grows from zero. */
const GKE_LABEL = "cloud.google.com/gke-provisioning";

/** A node that is starting, or is being drained, says nothing of the nodes that the pods will meet. */
const PASSING_TAINT =
  /^node\.kubernetes\.io\/not-ready$|^node\.cloudprovider\.kubernetes\.io\/uninitialized$|\/agent-not-ready$/;

/** Those that keep pods away for good. */
export function lastingTaints(taints: readonly Taint[]): Taint[] {
  return taints.filter(({ key, effect }) => effect !== "PreferNoSchedule" && !PASSING_TAINT.test(key));
}

export function requirementsOf({ nodeSelector, nodeAffinity }: PodSpec): readonly Requirement[] {
  return knownItems(nodeAffinity ? [...nodeSelector, ...nodeAffinity.flat()] : nodeSelector);
}

/** Gives each scenario the few nodes that stand for all, so that pods × nodes is not quadratic. */
export class Nodes {
  readonly isClosed: boolean;
  private readonly nodes: readonly Node[];
  private readonly cache = new Map<string, Hosts>();

  constructor(private readonly cluster: Cluster) {
    this.nodes = [...cluster.inventory.nodes.values()].flatMap(({ live }) => live ?? []);
    this.isClosed = cluster.isClosed("Node");
  }

  readonly autoscales = once(() => {
    const { settings, platform, world } = this.cluster;
    const isMarked = ({ name, labels, annotations, taints }: Node): boolean =>
      show(name).startsWith("gk3-") ||
      (!world.cloud && labels.has(GKE_LABEL)) ||
      taints.some(({ key }) => AUTOSCALER_LABEL.test(key)) ||
      [labels, knownEntries(annotations)].some((marks) =>
        [...marks].some(([key, value]) => AUTOSCALER_LABEL.test(`${key}=${value}`)),
      );
    return settings.autoscaling ?? (platform?.autoscales || world.cloud?.autoscales || this.nodes.some(isMarked));
  });

  /** The real nodes, grouped by everything that any pod, volume or class in the cluster can tell apart. */
  readonly groups = once((): readonly (readonly NodeInfo[])[] => [...groupBy(this.all(), ({ kind }) => kind).values()]);

  readonly all = once((): readonly NodeInfo[] => {
    const keys = this.relevantKeys();
    const held = this.heldVolumes();
    return this.nodes.map(({ name, labels, taints: all }): NodeInfo => {
      const drivers = this.cluster.inventory.csiNodes.named(name)?.live?.drivers;
      const taints = lastingTaints(all);
      let kind = this.cluster.takes("node-groups") ? "" : show(name);
      for (const key of keys) kind += `${labels.get(key)}\n`;
      for (const { key, value, effect } of taints) kind += `${key}=${value}:${effect}\n`;
      for (const [driver, { limit }] of drivers ?? NONE)
        kind += `${driver}:${limit === undefined ? "" : limit - (held.get(name)?.get(driver)?.size ?? 0)}\n`;
      const isLimited = [...(drivers?.values() ?? NONE)].some(({ limit }) => limit !== undefined);
      return { name, labels, taints, kind, weight: 1, isTemplate: false, drivers, isLimited, held: held.get(name) };
    });
  });

  readonly hasAttachLimits = once(() => this.groups().some(([host]) => host?.isLimited));

  hostsFor(demands: Demands): Hosts {
    const key =
      demands.requirements.length + demands.spreadKeys.length === 0 ? String(demands.pods) : serialize(demands);
    return getOrMake(this.cache, key, () => {
      const { world, drivers } = this.cluster;
      const pools = (world.cloud?.pools ?? NONE).filter(
        (pool) => !this.isClosed || pool.autoscales || alters(pool.resource.action),
      );
      const pooled = pools.map((pool) =>
        templateNodes(demands, drivers, { ...pool, taints: lastingTaints(pool.taints) }, !this.isClosed),
      );
      const mayGrow = !this.isClosed || this.autoscales() || (this.nodes.length === 0 && pools.length === 0);
      return {
        known: [...this.representatives(demands), ...pooled.flatMap((hosts) => hosts ?? NONE)],
        possible: once(() =>
          pooled.includes(undefined)
            ? undefined
            : mayGrow
              ? templateNodes(demands, drivers, undefined, !this.isClosed)
              : NONE,
        ),
      };
    });
  }

  private readonly byName = once(() => {
    const index = new Map<Name, NodeInfo[]>();
    for (const host of this.groups().flat())
      for (const name of new Set([host.name, host.labels.get(HOSTNAME)])) addTo(index, name ?? "", host);
    return index;
  });

  /** Every node that is named, and of the others as many of each kind as there are pods. */
  private representatives({ requirements, pods }: Demands): NodeInfo[] {
    const names = requirements
      .filter(({ key }) => key === HOSTNAME || key === NODE_NAME)
      .flatMap(({ values }) => values);
    const named = new Set(names.flatMap((name) => this.byName().get(name) ?? NONE));
    const namedByKind = groupBy(named, ({ kind }) => kind);
    const anonymous = this.groups().flatMap((group) => {
      const taken = namedByKind.get(group[0]?.kind)?.length ?? 0;
      const chosen = group.slice(0, pods + 1 + taken).filter((host) => !named.has(host));
      const last = chosen.pop();
      return last ? [...chosen, { ...last, weight: group.length - taken - chosen.length }] : NONE;
    });
    return [...Array.from(named, (host) => ({ ...host, kind: host.name })), ...anonymous];
  }

  private relevantKeys(): string[] {
    const { inventory, drivers } = this.cluster;
    const keys = new Set<string | undefined>([...ZONE_LABELS, ...drivers.map(({ topologyKey }) => topologyKey)]);
    for (const { name } of inventory.classes.values()) {
      const types = this.cluster.classes.named(name).driver?.diskTypes;
      const said = types?.labelPrefix && types.labelPrefix + diskTypeOf(this.cluster.classes.named(name));
      if (types) keys.add(INSTANCE_TYPE).add(MACHINE_FAMILY).add(said);
    }
    const addSpec = (spec: PodSpec): void => {
      for (const { key } of requirementsOf(spec)) keys.add(key);
      for (const terms of [spec.affinity, spec.antiAffinity, spec.spread])
        for (const { topologyKey } of knownItems<Knowable<PodTerm>>(terms)) keys.add(topologyKey);
    };
    for (const entry of inventory.workloads.values()) for (const { pod } of versionsOf(entry)) addSpec(pod);
    for (const { spec } of inventory.pods) addSpec(spec);
    for (const entry of inventory.volumes.values())
      for (const { affinity } of versionsOf(entry)) for (const { key } of requirementsIn(affinity)) keys.add(key);
    for (const entry of inventory.classes.values())
      for (const { allowedTopologies } of versionsOf(entry))
        for (const { key } of requirementsIn(allowedTopologies)) keys.add(key);
    return [...keys].filter((key): key is string => key !== undefined && key !== HOSTNAME && key !== NODE_NAME);
  }

  private heldVolumes(): Map<Name, Map<string, Map<Key, Pod[]>>> {
    const { inventory } = this.cluster;
    const held = new Map<Name, Map<string, Map<Key, Pod[]>>>();
    const hasLimits = [...inventory.csiNodes.values()].some(({ live }) =>
      [...(live?.drivers.values() ?? NONE)].some(({ limit }) => limit !== undefined),
    );
    for (const pod of hasLimits ? inventory.pods : NONE) {
      const { nodeName, volumes } = pod.spec;
      if (!nodeName || (pod.phase !== "Running" && pod.phase !== "Pending")) continue;
      for (const volume of knownItems(volumes)) {
        const key = mountKey(volume, pod.namespace, pod.name);
        const source = sourceOf(inventory.liveVolumeOf(key));
        const driver = source && this.cluster.driverNameOf(source);
        if (!driver) continue;
        const onNode = getOrMake(held, nodeName, () => new Map<string, Map<Key, Pod[]>>());
        addTo(
          getOrMake(onNode, driver, () => new Map<Key, Pod[]>()),
          key,
          pod,
        );
      }
    }
    return held;
  }
}
