import type { CloudCluster, CloudDisk } from "./cloud";
import type { Kind, KubeObject } from "./objects";
import type { Action, Resource } from "./resource";

/** What the apply does to one object. A Helm release makes many; a rename of the object makes one. */
export interface Change<T extends KubeObject = KubeObject> {
  readonly resource: Resource;
  readonly action: Action;
  readonly before?: T;
  readonly after?: T;
  /** Terraform waits until the claim is bound, or the workload's pods run. */
  readonly waits: boolean;
  /** An update changes the pod template, so every pod is replaced. */
  readonly rollsOut: boolean;
  /** The provider fails the apply if the API server stores a size in another spelling. */
  readonly comparesSizes?: boolean;
}

/** Terraform's dependency graph. Both relations are transitive. */
export interface Order {
  /** The blocks that `resource` waits for, each with the instance keys that count (all, when undefined). */
  dependencies(resource: Resource): Dependencies;
  /** The blocks that it depended on when last applied, which is what orders deletes. */
  recordedDependencies(resource: Resource): ReadonlySet<string>;
  /** The blocks on a shortest path of references from `from` to `to`, both included. */
  path(from: Resource, to: Resource): readonly string[];
  /** Something refers to `to`, and `from` has locals or dynamic blocks that could not be read. */
  mayHideDependency(from: Resource, to: Resource): boolean;
}

export type Dependencies = ReadonlyMap<string, ReadonlySet<string> | undefined>;

export function dependsOn(order: Order, from: Resource, to: Resource): boolean {
  const dependencies = order.dependencies(from);
  return dependencies.has(to.block) && (dependencies.get(to.block)?.has(String(to.key)) ?? true);
}

/** Everything known about one cluster, before and after the apply. */
export interface World {
  readonly changes: readonly Change[];
  /** What a snapshot or a data source shows. */
  readonly live: readonly KubeObject[];
  /** The kinds of which `live` is the whole truth. Of the others, more may exist. */
  readonly closed: ReadonlySet<Kind>;
  /** Classes that a data source looked for and did not find. */
  readonly absentClasses: ReadonlySet<string>;
  /** `kubernetes_annotations` that make a class the default, or stop it being so. */
  readonly defaultClassPatches: ReadonlyMap<string, { readonly isDefault: boolean; readonly resource: Resource }>;
  /** Resources that the plan creates or changes, and whose objects it does not show. They may supply anything. */
  readonly unseen: readonly Resource[];
  /** Releases and custom resources that the plan removes. Pods that it does not show may go with them. */
  readonly unseenRemovals: readonly Resource[];
  /** Custom resources that the plan creates or changes. Their operators may make claims and pods. */
  readonly customResources: readonly Resource[];
  /** The identities of objects under other provider configurations, which may be this same cluster. */
  readonly elsewhere: ReadonlySet<string>;
  readonly cloud?: CloudCluster;
  readonly disks: readonly CloudDisk[];
  readonly order: Order;
}

/** Something that the input does not say. */
export interface Gap {
  readonly message: string;
  readonly address?: string;
}
