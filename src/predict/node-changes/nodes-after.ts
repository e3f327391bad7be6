import {
  HOSTNAME,
  INSTANCE_TYPE,
  KARPENTER_POOL,
  type Labels,
  NODE_NAME,
  type Requirement,
  ZONE,
} from "../../model/labels";
import type { NewNodes, NodeChanges, NodeRemoval, NodeUpdate } from "../../model/node-changes";
import type { Node } from "../../model/objects";
import { type Name, serialize, show, unknownName } from "../../model/unknown";
import { getOrMake, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { NodeInfo } from "../cluster/node-info";
import { lastingTaints, type Nodes } from "../cluster/nodes";
import { isPlatformLabel, templateNodes } from "../cluster/template-nodes";

export interface Candidates {
  /** Each node that is still to come, in every shape that it could have. */
  readonly hosts: readonly NodeInfo[];
  readonly from: NewNodes;
}

/** Enough for any anti-affinity that a pool without a limit has to meet. */
const MOST_NEW_NODES = 300;
const NODES_OF_AN_AUTOSCALER = 3;

/** The cluster's nodes once the changes are made, as the scheduler sees them. */
export class NodesAfter {
  readonly before: ReadonlyMap<Name, NodeInfo>;
  /** The live nodes that stay, with their new labels and taints. */
  readonly staying = new Map<Name, NodeInfo>();
  readonly removals = new Map<Name, NodeRemoval>();
  readonly updates = new Map<Name, NodeUpdate>();
  /** The live nodes that go or change, as they are now. */
  readonly changed: readonly NodeInfo[];
  private readonly added: readonly NewNodes[];
  private readonly shapes = new Map<string, Candidates[]>();
  private readonly slots = new Map<NewNodes, Name[]>();

  constructor(
    private readonly cluster: Cluster,
    private readonly nodes: Nodes,
    { removed = NONE, updated = NONE, added = NONE }: NodeChanges,
  ) {
    this.before = new Map(nodes.all().map((host) => [host.name, host]));
    this.added = added.filter(({ needsAutoscaler }) => !needsAutoscaler || cluster.settings.autoscaling !== false);
    for (const removal of removed) for (const { name } of removal.nodes) this.removals.set(name, removal);
    for (const [name, host] of this.before) if (!this.removals.has(name)) this.staying.set(name, host);
    for (const update of updated)
      for (const { name, labels, taints } of update.nodes) {
        const host = this.staying.get(name);
        if (!host) continue;
        this.staying.set(name, { ...host, labels, taints: lastingTaints(taints) });
        this.updates.set(name, update);
      }
    this.changed = [...this.before.values()].filter(({ name }) => this.changeOf(name));
  }

  changeOf(name: Name): NodeRemoval | NodeUpdate | undefined {
    return this.removals.get(name) ?? this.updates.get(name);
  }

  /** The pools' new nodes. `setByHand` gives them the labels that somebody put on their predecessors too. */
  newNodes(requirements: readonly Requirement[], setByHand?: Node): readonly Candidates[] {
    const wanted = requirements.filter(({ key }) => key !== HOSTNAME && key !== NODE_NAME);
    return getOrMake(this.shapes, serialize([wanted, setByHand?.name]), () =>
      this.added.map((from) => ({ from, hosts: this.hostsOf(from, wanted, setByHand) })),
    );
  }

  /** Nodes of any shape, where something like Karpenter makes them. */
  provisionedNodes(requirements: readonly Requirement[]): readonly NodeInfo[] {
    if (!this.nodes.autoscales()) return NONE;
    const demands = { requirements, spreadKeys: NONE, pods: NODES_OF_AN_AUTOSCALER };
    return templateNodes(demands, this.cluster.drivers, undefined, false) ?? NONE;
  }

  private hostsOf(from: NewNodes, requirements: readonly Requirement[], setByHand?: Node): NodeInfo[] {
    const { pool, predecessors = NONE, droppedLabels = NONE } = from;
    const byHand = setByHand && predecessors.includes(setByHand) ? portableLabels(setByHand) : NONE;
    const labels = new Map([...byHand, ...inheritedLabels(from), ...(pool.labels ?? NONE)]);
    const isOpen = !pool.labels || from.otherLabels === "any";
    const mayVary = ({ key }: Requirement): boolean =>
      !labels.has(key) && (labels.has(KARPENTER_POOL) || !key.startsWith("karpenter."));
    const demands = { requirements: requirements.filter(mayVary), spreadKeys: NONE, pods: 0 };
    const shapes = templateNodes(
      demands,
      this.cluster.drivers,
      { ...pool, labels: isOpen ? undefined : labels, taints: lastingTaints(pool.taints) },
      false,
    );
    const driverZoneKeys = this.cluster.drivers.flatMap(
      ({ scope, topologyKey }) => (scope === "zone" && topologyKey) || [],
    );
    const zoneKeys = predecessors[0] ? zoneKeysOf(predecessors[0]) : NONE;
    // Outside availability zones, Azure's disk driver labels a node with an empty zone, and its volumes ask for that.
    const noZoneKeys =
      pool.isZonal === false ? driverZoneKeys.filter((key) => key !== ZONE && !predecessors[0]?.labels.get(key)) : NONE;
    // A machine of the same type can attach as many volumes.
    const type = labels.get(INSTANCE_TYPE);
    const alike = this.before.get(
      predecessors.find((node) => type && node.labels.get(INSTANCE_TYPE) === type)?.name ?? "",
    );
    return this.slotsOf(from).flatMap((name) =>
      (shapes ?? NONE).map((shape) => {
        const own = new Map([...shape.labels, ...labels, [HOSTNAME, name], [NODE_NAME, name]]);
        for (const key of zoneKeys) own.set(key, shape.labels.get(ZONE) ?? "");
        for (const key of noZoneKeys) own.set(key, "");
        for (const [key, value] of droppedLabels) if (own.get(key) === value) own.delete(key);
        return { ...shape, name, labels: own, drivers: alike?.drivers, isLimited: alike?.isLimited };
      }),
    );
  }

  private slotsOf(from: NewNodes): Name[] {
    const limit = Math.max(NODES_OF_AN_AUTOSCALER, Math.min(from.predecessors?.length ?? 0, MOST_NEW_NODES));
    const length = Number.isFinite(from.count) ? Math.min(from.count, MOST_NEW_NODES) : limit;
    const group = this.added.indexOf(from);
    return getOrMake(this.slots, from, () =>
      Array.from({ length }, (_, index) => unknownName(`new node ${group}.${index}`)),
    );
  }
}

/** A driver may label a node with its zone under a key of its own. */
function zoneKeysOf({ labels }: Node): string[] {
  return [...labels].flatMap(([key, value]) => (value === labels.get(ZONE) ? key : []));
}

/** Those that say nothing of which machine it is, or where. */
function portableLabels({ name, labels }: Node): (readonly [string, string])[] {
  const own = [show(name), labels.get(HOSTNAME), labels.get(ZONE)];
  return [...labels].filter(([key, value]) => !own.includes(value) && !isPlatformLabel(key));
}

/**
 * A label that every node of a pool has comes back if a controller sets it, which its prefix suggests, or if the
 * pool's user data could.
 */
function inheritedLabels({ pool, otherLabels, predecessors = NONE }: NewNodes): Labels {
  const [first] = predecessors;
  return new Map(
    (first ? portableLabels(first) : NONE).filter(
      ([key, value]) =>
        (otherLabels || key.includes("/")) &&
        !pool.requirements?.some((requirement) => requirement.key === key) &&
        predecessors.every(({ labels }) => labels.get(key) === value),
    ),
  );
}
