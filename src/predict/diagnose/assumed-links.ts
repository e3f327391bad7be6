import type { CloudDisk } from "../../model/cloud";
import type { Doubt } from "../../model/doubt";
import { distinct } from "../../util/collections";
import type { NodeInfo } from "../cluster/node-info";
import { doubtsOf } from "../doubts";

/** What the zones of these nodes, and of this disk, rest on where one cloud resource only mentions another. */
export function assumedLinks(hosts: readonly NodeInfo[], disk?: CloudDisk): Doubt[] {
  const assumptions = [disk?.assumption, ...hosts.map(({ pool }) => pool?.zonesAssumption)];
  return distinct(assumptions).flatMap((assumption) => doubtsOf({ assumption }));
}
