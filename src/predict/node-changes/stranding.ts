import { ZONE } from "../../model/labels";
import type { NewNodes } from "../../model/node-changes";
import type { Key } from "../../model/objects";
import { knownItems, type Name } from "../../model/unknown";
import { getOrMake, groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { NodeInfo } from "../cluster/node-info";
import { FILTER_REASONS, type Rejection } from "../problem";
import { selects } from "../scenario/neighbours";
import type { WayBack } from "./causes";
import type { Displaced } from "./displaced";
import type { NodesAfter } from "./nodes-after";
import { type Attempt, Rescheduler } from "./rescheduler";

/** A displaced pod or claim that is not sure to find a node. */
export interface Stranding {
  readonly displaced: Displaced;
  /** Absent when there is no node to ask. */
  readonly reason?: Rejection;
  /** A node that turns it down for that reason. */
  readonly host?: NodeInfo;
  readonly wayBack?: WayBack;
  /** Chance decides which of the pods find a node, but there is not one for each. */
  readonly hasNoEscape?: boolean;
}

const REJECTIONS: readonly Rejection[] = [...FILTER_REASONS, "disk-type"];
/** Those that depend on where other pods are. */
const CROWDING: readonly (Rejection | undefined)[] = ["host-port", "attach-limit", "spread", "anti-affinity"];

const zoneOf = ({ labels }: NodeInfo): Name | undefined => labels.get(ZONE);

/** Finds each displaced pod a node, and says why where there is none. */
export class Placement {
  /** The pools that some pod needs in a certain zone, and whose zones are not known. */
  readonly unverified = new Set<NewNodes>();
  private readonly scheduler: Rescheduler;
  /** The zone that a new node must come in, for the pods that were given to it. */
  private readonly neededZones = new Map<Name, Name | undefined>();
  private readonly nodesIfAlone = new Map<Displaced, ReadonlySet<Name>>();
  private readonly byOwner: ReadonlyMap<unknown, readonly Displaced[]>;

  constructor(
    private readonly cluster: Cluster,
    private readonly after: NodesAfter,
    private readonly all: readonly Displaced[],
  ) {
    this.scheduler = new Rescheduler(cluster, after);
    this.byOwner = groupBy(all, ownerOf);
  }

  stranded(): Stranding[] {
    let pending = this.all;
    // A pod that a spread constraint turns down may fit once others have moved.
    for (let count = Infinity; pending.length < count;) {
      count = pending.length;
      pending = pending.filter((displaced) => !this.place(this.scheduler.attempt(displaced)));
      if (!pending.some(({ spec }) => spec.spread.length > 0)) break;
    }
    return pending.map((displaced) => this.explain(this.scheduler.attempt(displaced)));
  }

  /** Whether the pod could come back on another node than a pod with which it shares the claim. */
  mayPart(displaced: Displaced, key: Key): boolean {
    if (!this.scheduler.attachesToOneNode(key)) return false;
    return new Set(this.hostsFor(displaced).map(({ name }) => name)).size > 1;
  }

  /** The nodes that would take it, were it the only pod to move. */
  hostsFor(displaced: Displaced, { mayAutoscale = false } = {}): NodeInfo[] {
    const { requirements, reason } = this.scheduler.attempt(displaced, true);
    const coming = this.after
      .newNodes(requirements)
      .flatMap(({ from, hosts }) => (from.needsAutoscaler && !mayAutoscale ? NONE : hosts));
    return [...this.scheduler.staying, ...coming].filter((host) => !reason(host));
  }

  /** Gives it a node that is sure to be there. */
  private place(attempt: Attempt): boolean {
    const fits = (host: NodeInfo): boolean => !attempt.reason(host);
    let needsZone: { from: NewNodes; host: NodeInfo } | undefined;
    let chosen: NodeInfo | undefined;
    for (const { from, hosts } of this.after.newNodes(attempt.requirements)) {
      const host = from.needsAutoscaler ? undefined : hosts.find(fits);
      if (!host) continue;
      if (fitsInEveryZone(from, hosts, host, fits)) chosen = host;
      else if (from.unknownZones === "other") needsZone ??= { from, host };
      if (chosen) break;
    }
    chosen ??= this.scheduler.staying.find(fits);
    if (!chosen && needsZone) this.unverified.add(needsZone.from);
    chosen ??= needsZone?.host;
    if (chosen) attempt.take(chosen);
    return chosen !== undefined;
  }

  private explain(attempt: Attempt): Stranding {
    const { displaced, requirements } = attempt;
    const fits = (host: NodeInfo): boolean => !attempt.reason(host);
    const candidates = this.after.newNodes(requirements);
    const fitting = candidates.filter(({ hosts }) => hosts.some(fits));
    const obstacle = { displaced, ...this.obstacleOf(attempt) };
    if (fitting.some(({ from }) => from.needsAutoscaler) || this.after.provisionedNodes(requirements).some(fits))
      return { ...obstacle, wayBack: "autoscaler" };
    if (fitting.some(({ from }) => from.unknownZones)) return { ...obstacle, wayBack: "zone-kept" };
    if (fitting.length > 0) {
      const host = fitting
        .flatMap(({ hosts }) => hosts)
        .find((each) => fits(each) && (this.neededZones.get(each.name) ?? zoneOf(each)) === zoneOf(each));
      if (host) this.neededZones.set(host.name, zoneOf(host));
      return { ...obstacle, wayBack: "node-in-zone", hasNoEscape: !host };
    }
    const node = this.cluster.inventory.nodes.named(displaced.from.name)?.live;
    if (this.after.newNodes(requirements, node).some(({ hosts }) => hosts.some(fits)))
      return { ...obstacle, wayBack: "label" };
    if (!CROWDING.includes(obstacle.reason) || this.isOneTooMany(displaced)) return obstacle;
    return { ...obstacle, wayBack: "placement" };
  }

  /** The last filter that any node reaches. The pod's own node or its successors come first: their change is the cause. */
  private obstacleOf({ displaced, requirements, reason }: Attempt): Pick<Stranding, "reason" | "host"> {
    const { name } = displaced.from;
    const coming = this.after.newNodes(requirements).filter(({ from }) => !from.needsAutoscaler);
    const successors = coming.filter(({ from }) => from.predecessors?.some((node) => node.name === name));
    const own = [this.after.staying.get(name) ?? NONE, successors.flatMap(({ hosts }) => hosts)].flat();
    const hosts = own.length > 0 ? own : [...this.scheduler.staying, ...coming.flatMap(({ hosts }) => hosts)];
    const byReason = groupBy(hosts, reason);
    const last = REJECTIONS.findLast((each) => byReason.has(each));
    return { reason: last, host: last && byReason.get(last)?.[0] };
  }

  /** No order of scheduling helps: the replicas repel each other, and those that need these nodes outnumber them. */
  private isOneTooMany(displaced: Displaced): boolean {
    const { pod, spec } = displaced;
    const nodes = this.nodesFor(displaced);
    if (nodes.size === 0) return true;
    if (!pod || !knownItems(spec.antiAffinity).some((term) => selects(term, pod))) return false;
    const rivals = this.byOwner.get(ownerOf(displaced)) ?? NONE;
    return rivals.filter((rival) => [...this.nodesFor(rival)].every((name) => nodes.has(name))).length > nodes.size;
  }

  private nodesFor(displaced: Displaced): ReadonlySet<Name> {
    const find = (): Set<Name> => new Set(this.hostsFor(displaced, { mayAutoscale: true }).map(({ name }) => name));
    return getOrMake(this.nodesIfAlone, displaced, find);
  }
}

function ownerOf({ pod }: Displaced): unknown {
  return pod?.owners[0]?.uid ?? pod;
}

/** Whether the node takes the pod in whichever of its pool's zones it comes. */
function fitsInEveryZone(
  { pool, count }: NewNodes,
  hosts: readonly NodeInfo[],
  { name }: NodeInfo,
  fits: (host: NodeInfo) => boolean,
): boolean {
  if (pool.zones && (pool.zones.length === 1 || count === Infinity)) return true;
  const shapes = hosts.filter((host) => host.name === name);
  return [...groupBy(shapes, zoneOf).values()].every((inZone) => inZone.some(fits));
}
