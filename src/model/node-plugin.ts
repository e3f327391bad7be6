import type { ChangeSource } from "./change-source";
import type { KubeObject } from "./objects";
import { type Name, serialize } from "./unknown";
import type { PodSpec } from "./workload";

/** A driver's DaemonSet that lasts, though the apply may move it or change the nodes under it. */
export interface NodePlugin extends ChangeSource {
  readonly driver: string;
  readonly name: Name;
  readonly before: PodSpec;
  /** Of each DaemonSet that serves the driver afterwards. */
  readonly after: readonly PodSpec[];
  /** The nodes of its pods, where the snapshot has those. */
  readonly hosts?: ReadonlySet<unknown>;
}

export const isNodePlugin = (object: KubeObject | undefined): boolean =>
  object?.kind === "Workload" && object.pluginFolders !== undefined;

/** Whether it could leave a node that stays as it is. */
export function isMoved({ before, after }: NodePlugin): boolean {
  const placementOf = (pod: PodSpec): string => serialize([pod.nodeSelector, pod.nodeAffinity, pod.tolerations]);
  return after.every((pod) => placementOf(pod) !== placementOf(before));
}
