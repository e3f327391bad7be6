import { keyOfRef } from "../../model/objects";
import type { Pod } from "../../model/workload";
import { controllerOf } from "../cluster/live-pods";
import type { ObjectRef } from "../problem";

export function workloadsOf(pods: readonly Pod[]): ObjectRef[] {
  const refs = pods.map(controllerOf);
  return [...new Map(refs.map((ref) => [keyOfRef(ref), ref])).values()];
}
