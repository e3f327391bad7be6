import { isRolling, type NodeRemoval, type NodeUpdate } from "../../model/node-changes";
import { keyOf } from "../../model/objects";
import { attributeName } from "../../model/paths";
import type { Path } from "../../model/resource";
import type { DataOnNodes } from "../../predict/node-changes/causes";
import { advice } from "../remedy";
import type { CauseOf } from "../../predict/problem";
import type { Account } from "./account";
import { atResource, type Explanation, type Target } from "./rule";
import { code, codes, counted, listed, named } from "./words";

export function atChange({ resource, path }: NodeRemoval | NodeUpdate, attribute: Path | undefined = path): Target {
  return resource && atResource(resource, ...(attribute ?? []));
}

/** "a change of `instance_types` replaces node pool `workers`" */
export function whatChanges(change: NodeRemoval | NodeUpdate): string {
  const { resource, path, poolName, nodes } = change;
  const name = poolName ?? resource?.address;
  const pool = name ? `node pool ${code(name)}` : counted(nodes.length, "node");
  const edit = path?.length ? `a change of ${code(attributeName(path))}` : undefined;
  if (!("reason" in change)) return `${edit ?? "the plan"} updates ${pool}`;
  if (!resource) return `${pool} ${name || nodes.length === 1 ? "is" : "are"} taken away`;
  switch (change.reason) {
    case "deleted":
      return `${pool} is deleted`;
    case "replaced":
      return edit ? `${edit} replaces ${pool}` : `${pool} is replaced`;
    case "upgraded":
      return `${edit ?? "the plan"} recreates every node of ${pool}`;
    case "drifted":
      return `${edit ?? "the plan"} makes Karpenter replace ${counted(nodes.length, "node")} of ${pool}`;
    case "zone-removed":
      return `${edit ?? "the plan"} takes ${pool} out of a zone`;
    case "scaled-down":
      return change.count === undefined
        ? `${pool} is scaled to zero`
        : `${pool} loses ${change.count} of its ${counted(nodes.length, "node")}`;
  }
}

/** Why a volume goes with its node, and how to keep its data. */
export function nodeRemoval({ removal, replicas, nodes, server }: DataOnNodes): Account {
  if (server) return serverRemoval(removal, server);
  const at = atChange(removal);
  // A node's name may hold a part of its pool's, which is left out where it is sensitive.
  const example = removal.resource && !removal.poolName ? "" : `, such as ${codes(nodes.slice(0, 1))}`;
  if (!replicas)
    return {
      at,
      because: `it is on the nodes' own disks, and ${whatChanges(removal)}`,
      notes: [
        `no reclaim policy keeps a volume on a node that goes${example}`,
        "a claim that is bound to a node that has gone keeps its pod Pending until the claim is deleted",
      ],
      remedies: [
        advice(
          at
            ? "add the new nodes as a second pool, move or re-replicate the data to it, and then remove this one"
            : "first move or re-replicate the data to nodes that stay",
        ),
      ],
    };
  const { driver, copies, going, of } = replicas;
  if ("reason" in removal && isRolling(removal))
    return {
      at,
      because: `its only replica is on a node's own disk, and ${whatChanges(removal)}`,
      notes: [
        "by default the last replica blocks its node's drain, so the upgrade fails, or goes on by force and takes the data",
      ],
      remedies: [advice("first give the volume a second replica, or have its replica moved when a node is drained")],
    };
  return {
    at,
    because: `its replicas are on the nodes' own disks, and ${whatChanges(removal)}`,
    notes: [
      going === of
        ? `every node that runs ${code(driver)} goes at once, which leaves no replica to rebuild from`
        : `${going} of the ${of} nodes that run ${code(driver)} go at once, and a volume has ${counted(copies ?? going, "replica")}; the snapshot does not say on which nodes`,
    ],
    remedies: [
      advice(
        at
          ? "add the new nodes as a second pool, wait until the replicas have moved to it, and then remove this one"
          : "take the nodes away one at a time, and wait until the replicas have moved",
      ),
    ],
  };
}

function serverRemoval(change: DataOnNodes["removal"], { pod, claim }: NonNullable<DataOnNodes["server"]>): Account {
  const place = claim ? `on claim ${code(claim)}, whose data is on the nodes' own disks` : "in an `emptyDir`";
  return {
    at: atChange(change),
    because: `NFS server ${code(keyOf(pod))} keeps it ${place}, and ${whatChanges(change)}`,
    notes: claim ? [] : ["an `emptyDir` goes when its pod is evicted, whatever the volumes' reclaim policy"],
    remedies: [advice("first copy the data to other storage, or to a server whose claim is on a cloud disk")],
  };
}

export function lostHostPath({ removal, paths, workloads }: CauseOf<"host-path-lost">): Explanation {
  return {
    at: atChange(removal),
    message: `the data of ${listed(workloads.map(named))} in ${codes(paths)} may be deleted, because a \`hostPath\` is on the node's own disk, and ${whatChanges(removal)}`,
    notes: ["nothing is lost if the directory is a cache, or a network file system that every node mounts"],
    remedies: [advice("first copy the data to a claim, and mount that in place of the `hostPath`")],
    atMost: "warning",
  };
}
