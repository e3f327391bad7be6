import type { Driver } from "../../catalog/driver";
import { isSystemPath } from "../../model/host-paths";
import { isRolling, type NodeRemoval } from "../../model/node-changes";
import { type Claim, hasMode, keyOf, parameterOf, sourceOf, type Volume, type VolumeSource } from "../../model/objects";
import { type Name, show } from "../../model/unknown";
import type { Pod } from "../../model/workload";
import { distinct, getOrMake, NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import type { NodeInfo } from "../cluster/node-info";
import { mountsOf } from "../simulate/pods";
import type { DataOnNodes } from "./causes";
import { admits, isEvicted } from "./displaced";
import { NfsServers } from "./nfs-servers";
import type { NodesAfter } from "./nodes-after";

export interface LostData extends DataOnNodes {
  readonly certain: boolean;
}

const NODE_LOCAL_SOURCES = ["local", "hostPath"];

/** Nothing, for data that is not known to be on the nodes. */
export function dataLocationOf(cluster: Cluster, source: VolumeSource): "node" | "replicated" | undefined {
  if (source.path && isSystemPath(source.path)) return undefined;
  const location = NODE_LOCAL_SOURCES.includes(source.type) ? "node" : cluster.driverOf(source)?.dataLocation;
  return location === "off-node" ? undefined : location;
}

/** Says whether a volume's data is on the disks of nodes that go. */
export class DataFinder {
  private readonly hosts: readonly NodeInfo[];
  private readonly going: readonly NodeInfo[];
  private readonly servers: NfsServers;
  private readonly replicatedByClass = new Map<string, LostData | null>();

  constructor(
    private readonly cluster: Cluster,
    private readonly after: NodesAfter,
  ) {
    this.hosts = [...after.before.values()];
    this.going = this.hosts.filter(({ name }) => after.removals.has(name));
    this.servers = new NfsServers(cluster);
  }

  lossOf(claim: Claim, volume: Volume): LostData | undefined {
    const holders = this.servers.of(volume);
    return holders.length > 0 ? this.served(holders) : this.onNodes(claim, volume);
  }

  private served(holders: readonly Pod[]): LostData | undefined {
    const losses = holders.flatMap((pod) => this.lossOfServer(pod) ?? NONE);
    const certain = losses.length === holders.length && losses.every((loss) => loss.certain);
    return losses[0] && { ...losses[0], certain };
  }

  /** Its chart gives it one volume, which is an `emptyDir` unless it is a claim. */
  private lossOfServer(pod: Pod): LostData | undefined {
    const { inventory } = this.cluster;
    const [mount] = mountsOf(pod.spec, pod.namespace, pod.name);
    if (mount) {
      const claim = inventory.claims.get(mount.key)?.live;
      const volume = inventory.liveVolumeOf(mount.key);
      const loss = claim && volume && this.onNodes(claim, volume);
      return loss && { ...loss, server: { pod, claim: mount.name } };
    }
    const node = pod.spec.nodeName ?? "";
    const removal = isEvicted(pod, this.after) ? this.after.changeOf(node) : undefined;
    const certain = !this.after.removals.has(node) || this.isSureToGo(node);
    return removal && { removal, nodes: [node], server: { pod }, certain };
  }

  private onNodes(claim: Claim, volume: Volume): LostData | undefined {
    const source = this.going.length > 0 ? sourceOf(volume) : undefined;
    if (!source) return undefined;
    const location = dataLocationOf(this.cluster, source);
    if (location === "node") return this.local(claim, volume);
    const driver = this.cluster.driverOf(source);
    const name = this.cluster.driverNameOf(source);
    if (!location || !driver || !name) return undefined;
    const find = (): LostData | null => this.replicated(volume, driver, name) ?? null;
    return getOrMake(this.replicatedByClass, `${name} ${show(volume.className)}`, find) ?? undefined;
  }

  private local(claim: Claim, volume: Volume): LostData | undefined {
    const topology = this.cluster.topologyOf(volume);
    if (!this.going.some((host) => admits(topology, host))) return undefined;
    const admitted = this.hosts.filter((host) => admits(topology, host)).map(({ name }) => name);
    // A volume that is not tied to one node is a directory on whichever its pods were given.
    const used = distinct(
      this.cluster.inventory.livePods.mounting(keyOf(claim)).flatMap(({ spec }) => spec.nodeName ?? []),
    );
    const holders = admitted.length > 1 && used.length > 0 ? used : admitted;
    const nodes = holders.filter((name) => this.after.removals.has(name));
    const removal = this.after.removals.get(nodes[0] ?? "");
    // The same path on several nodes may be a network file system that each of them mounts.
    const mayBeShared = admitted.length > 1 && (hasMode(volume, "ReadWriteMany") || hasMode(volume, "ReadOnlyMany"));
    const certain = !mayBeShared && holders.every((name) => this.isSureToGo(name));
    return removal && { removal, nodes, certain };
  }

  /** No snapshot says which nodes hold the copies. An upgrade drains each node, which leaves time to rebuild from another copy. */
  private replicated(volume: Volume, driver: Driver, name: string): LostData | undefined {
    const registered = this.hosts.filter(({ drivers }) => drivers?.has(name));
    const holders = (registered.length > 0 ? registered : this.hosts).map((host) => host.name);
    const storageClass = this.cluster.inventory.classes.named(volume.className)?.current;
    const copies =
      Number(storageClass && parameterOf(storageClass, driver.replicas?.parameter)) || driver.replicas?.byDefault;
    const going = holders.filter((node) => this.after.removals.has(node));
    const atOnce = going.filter((node) => {
      const removal = this.after.removals.get(node);
      return removal && !isRolling(removal);
    });
    const isLastCopyDrained = atOnce.length === 0 && copies === 1;
    const nodes = isLastCopyDrained ? going : atOnce;
    const removals = distinct(nodes.flatMap((node) => this.after.removals.get(node) ?? NONE));
    const count = removals.reduce((sum, removal) => sum + countAmong(removal, nodes), 0);
    const [removal] = removals;
    if (!removal || count < Math.min(copies ?? Infinity, holders.length)) return undefined;
    const replicas = { driver: name, copies, going: count, of: holders.length };
    return {
      removal,
      nodes,
      replicas,
      certain: count === holders.length && !driver.mayBeOffNode && !isLastCopyDrained,
    };
  }

  private isSureToGo(name: Name): boolean {
    const removal = this.after.removals.get(name);
    return removal !== undefined && removal.count === undefined;
  }
}

function countAmong({ nodes, count = Infinity }: NodeRemoval, names: readonly Name[]): number {
  return Math.min(count, nodes.filter(({ name }) => names.includes(name)).length);
}
