// The pods that are left on a node without their driver's node plugin, or evicted to one.
import type { ChangeSource } from "../../model/change-source";
import type { DriverRemoval } from "../../model/node-changes";
import { isMoved, type NodePlugin } from "../../model/node-plugin";
import type { Key } from "../../model/objects";
import { distinct, groupBy, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { NodeInfo } from "../cluster/node-info";
import { requirementsOf } from "../cluster/nodes";
import { type Displaced, driverOfClaim } from "./displaced";
import { runsOn } from "./node-plugins";
import type { NodesAfter } from "./nodes-after";
import type { Placement } from "./stranding";

const BY_CHANCE = "the pods do not come to run on a node that has the plugin";

export class LostPlugin {
  private readonly isMoved: boolean;

  constructor(
    private readonly cluster: Cluster,
    private readonly after: NodesAfter,
    private readonly plugin: NodePlugin,
  ) {
    this.isMoved = isMoved(plugin);
  }

  fromStayingNodes(): DriverRemoval[] {
    const left = [...this.after.staying.values()].filter((host) => this.leaves(host));
    return Array.from(
      groupBy(left, ({ name }) => this.sourceOf(this.after.changeOf(name))),
      ([source, hosts]) => this.removalOf(source, { nodes: hosts.map(({ name }) => name) }),
    );
  }

  /** `placed` are the displaced pods that a node would take. */
  ofEvictedPods(placed: readonly Displaced[], placement: Placement): DriverRemoval[] {
    const needsDriver = ({ key }: { key: Key }): boolean => driverOfClaim(this.cluster, key) === this.plugin.driver;
    const needing = placed.filter((each) => each.isEvicted && this.ranOn(each.from) && each.mounts.some(needsDriver));
    const byOutlook = groupBy(needing, (displaced) => this.outlookOf(displaced, placement));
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

  private outlookOf(displaced: Displaced, placement: Placement): "has" | "may-lack" | "lacks" {
    const { staying, coming, relabelled } = placement.hostsFor(displaced, this.plugin.after.flatMap(requirementsOf));
    const runs = (host: NodeInfo): boolean => this.plugin.after.some((pod) => runsOn(pod, host));
    // A node that is to come has the plugin if it does in some shape.
    const served = new Set(coming.filter(runs).map(({ name }) => name));
    const leaves = staying.some((host) => this.leaves(host));
    if (!leaves && coming.every(({ name }) => served.has(name))) return "has";
    return served.size > 0 || staying.some((host) => this.staysOn(host)) || relabelled().some(runs)
      ? "may-lack"
      : "lacks";
  }

  private leaves(host: NodeInfo): boolean {
    const before = this.after.before.get(host.name);
    return before !== undefined && this.ranOn(before) && !this.staysOn(host);
  }

  private ranOn(host: NodeInfo): boolean {
    const { before, hosts } = this.plugin;
    return runsOn(before, host) && (hosts?.has(host.name) ?? true);
  }

  /** A `NoSchedule` taint takes no pod off its node, until a new template replaces the pod. */
  private staysOn(host: NodeInfo): boolean {
    const before = this.after.before.get(host.name);
    const isLeftAlone = !this.isMoved && before !== undefined && this.ranOn(before);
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
