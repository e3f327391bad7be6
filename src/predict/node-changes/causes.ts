import type { NodeTerms } from "../../model/labels";
import type { NodeRemoval, NodeUpdate } from "../../model/node-changes";
import type { NamespacedName, Taint } from "../../model/objects";
import type { Name } from "../../model/unknown";
import type { PodSpec } from "../../model/workload";

/** What could still give a pod a node. */
export type WayBack = "autoscaler" | "node-in-zone" | "zone-kept" | "label" | "placement";

/** A volume's data that is on the disks of nodes that go. */
export interface DataOnNodes {
  /** An update loses only what an evicted pod held. */
  readonly removal: NodeRemoval | NodeUpdate;
  readonly nodes: readonly Name[];
  /** Of a volume that an NFS server in the cluster holds: its pod, and the claim that holds its files, if it has one. */
  readonly server?: { readonly pod: NamespacedName; readonly claim?: Name };
  /** Of replicated storage: `going` of the driver's `of` nodes go at once. */
  readonly replicas?: {
    readonly driver: string;
    readonly copies?: number;
    readonly going: number;
    readonly of: number;
  };
}

export interface StrandedPods {
  readonly nodeChange: NodeRemoval | NodeUpdate;
  /** When a pod first needs a node. `rollout`: the plan writes its workload. `next-pod`: none mounts the claim now. */
  readonly when: "evicted" | "rollout" | "restart" | "next-pod";
  readonly wayBack?: WayBack;
  /** A StatefulSet has later replicas, which it will not make again while a stranded one waits. */
  readonly holdsBackReplicas: boolean;
  /** Of one of the pods, with the taints that keep it out. */
  readonly spec: PodSpec;
  readonly untolerated: readonly Taint[];
  /** From where their volumes can be used. */
  readonly reach: NodeTerms;
}

/** What keeps a pod from coming back, other than the nodes. `name` is that of the Pending replica, the set or the claim. */
export interface Hindrance {
  readonly by: "order" | "rollout" | "rival" | "template" | "lost-claim" | "lost-replica";
  readonly name: Name;
}
