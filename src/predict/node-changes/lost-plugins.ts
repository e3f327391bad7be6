// The pods that are left on a node without their driver's node plugin, or evicted to one.
import type { ChangeSource } from "../../model/change-source";
import type { DriverRemoval } from "../../model/node-changes";
import { isMoved, type NodePlugin } from "../../model/node-plugin";
import type { Key, Node } from "../../model/objects";
import type { Name } from "../../model/unknown";
import { distinct, getOrMake, groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { NodeInfo } from "../cluster/node-info";
import { requirementsOf } from "../cluster/nodes";
import { type Displaced, driverOfClaim } from "./displaced";
import { ranOn, runsOn } from "./node-plugins";
import type { NodesAfter } from "./nodes-after";
import type { Placement } from "./stranding";

const BY_CHANCE = "the pods do not come to run on a node that has the plugin";

export class LostPlugin {
  private readonly isMoved: boolean;
  /** The nodes that stay, and that it leaves. */
  private readonly left: readonly Name[];
  private readonly withoutByNode = new Map<Name, ReadonlySet<Name>>();

  constructor(
    private readonly cluster: Cluster,
    private readonly after: NodesAfter,
    private readonly plugin: NodePlugin,
  ) {
    this.isMoved = isMoved(plugin);
    this.left = [...after.staying.values()].flatMap((host) => (this.leaves(host) ? host.name : NONE));
  }

  fromStayingNodes(): DriverRemoval[] {
    return Array.from(
      groupBy(this.left, (name) => this.sourceOf(this.after.changeOf(name))),
      ([source, nodes]) => this.removalOf(source, { nodes }),
    );
  }

  /** `placed` are the displaced pods that a node would take. */
  ofEvictedPods(placed: readonly Displaced[], placement: Placement): DriverRemoval[] {
    const lacking = new Set([...this.left, ...this.newNodesWithout()]);
    if (lacking.size === 0) return NONE;
    const needsDriver = ({ key }: { key: Key }): boolean => driverOfClaim(this.cluster, key) === this.plugin.driver;
    const needing = placed.filter(
      (each) => each.isEvicted && ranOn(this.plugin, each.from) && each.mounts.some(needsDriver),
    );
    const byOutlook = groupBy(needing, (displaced) =>
      this.outlookOf(displaced, placement.hostsFor(displaced), lacking),
    );
    return (["lacks", "may-lack"] as const).flatMap((outlook) =>
      Array.from(
        groupBy(byOutlook.get(outlook) ?? NONE, ({ change }) => this.sourceOf(change)),
        ([source, group]) => {
          const nodes = distinct(group.map(({ from }) => from.name));
          const removal = this.removalOf(source, { nodes, evicted: group.flatMap(({ pod }) => pod ?? NONE) });
          return outlook === "lacks" ? removal : { ...removal, assumption: removal.assumption ?? BY_CHANCE };
        },
      ),
    );
  }

  private outlookOf(
    { from }: Displaced,
    hosts: readonly NodeInfo[],
    lacking: ReadonlySet<Name>,
  ): "has" | "may-lack" | "lacks" {
    if (!hosts.some(({ name }) => lacking.has(name))) return "has";
    const evenByHand = getOrMake(this.withoutByNode, from.name, () =>
      this.newNodesWithout(this.cluster.inventory.nodes.named(from.name)?.live),
    );
    const mayHave = (host: NodeInfo): boolean =>
      this.after.staying.has(host.name) ? this.staysOn(host) : !evenByHand.has(host.name);
    return hosts.some(mayHave) ? "may-lack" : "lacks";
  }

  /** Those on which it runs in none of their shapes. `setByHand` gives them the labels that somebody put on that node. */
  private newNodesWithout(setByHand?: Node): Set<Name> {
    const { after: pods } = this.plugin;
    const hosts = this.after.newNodes(pods.flatMap(requirementsOf), setByHand).flatMap(({ hosts }) => hosts);
    const names = new Set(hosts.map(({ name }) => name));
    for (const host of hosts) if (pods.some((pod) => runsOn(pod, host))) names.delete(host.name);
    return names;
  }

  private leaves(host: NodeInfo): boolean {
    const before = this.after.before.get(host.name);
    return before !== undefined && ranOn(this.plugin, before) && !this.staysOn(host);
  }

  /** A `NoSchedule` taint takes no pod off its node, until a new template replaces the pod. */
  private staysOn(host: NodeInfo): boolean {
    const before = this.after.before.get(host.name);
    const isLeftAlone = !this.isMoved && before !== undefined && ranOn(this.plugin, before);
    const taints = isLeftAlone ? host.taints.filter(({ effect }) => effect === "NoExecute") : host.taints;
    return this.plugin.after.some((pod) => runsOn(pod, { labels: host.labels, taints }));
  }

  private sourceOf(ofNodes: ChangeSource | undefined): ChangeSource {
    return this.isMoved || !ofNodes ? this.plugin : ofNodes;
  }

  private removalOf(
    { resource, path, assumption }: ChangeSource,
    where: Omit<NonNullable<DriverRemoval["nodePlugin"]>, "name">,
  ): DriverRemoval {
    const { driver, name } = this.plugin;
    return { driver, resource, path, assumption: assumption ?? this.plugin.assumption, nodePlugin: { name, ...where } };
  }
}
