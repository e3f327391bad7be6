// What every problem of a node change says of its source and of its pods.
import type { ChangeSource } from "../../model/change-source";
import { keyOfRef } from "../../model/objects";
import type { Pod } from "../../model/workload";
import { NONE } from "../../util/collections";
import { controllerOf } from "../cluster/live-pods";
import type { Doubt } from "../../model/doubt";
import { DOUBTS } from "../doubts";
import type { ObjectRef } from "../problem";

export function doubtsOf({ assumption }: ChangeSource): readonly Doubt[] {
  return assumption ? [DOUBTS.ofCarrier(assumption)] : NONE;
}

export function workloadsOf(pods: readonly Pod[]): ObjectRef[] {
  const refs = pods.map(controllerOf);
  return [...new Map(refs.map((ref) => [keyOfRef(ref), ref])).values()];
}
