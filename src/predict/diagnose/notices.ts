import { NONE } from "../../model/collections";
import { isCreated } from "../cluster/inventory";
import { DOUBTS } from "../doubts";
import { Filters } from "../simulate/filters";
import type { Fault, Run, WorkloadState } from "../simulate/run";
import { nextRolloutFault } from "./conflicts";
import { constraintFault, unschedulable } from "./placement";

/** What is worth saying of a workload that runs. */
export function noticesOf(run: Run, state: WorkloadState): Fault[] {
  const next = state.slot.writer?.rollsOut ? undefined : nextRolloutFault(run, state);
  return [newNodeFault(run, state), next, briefWait(run, state)].filter((notice) => notice !== undefined);
}

function newNodeFault(run: Run, { workload, pods }: WorkloadState): Fault | undefined {
  const placed = pods.find(({ neededNewNode }) => neededNewNode);
  if (!placed?.neededNewNode) return undefined;
  const pod = { ...placed, host: undefined };
  return constraintFault(run, pod, new Filters(run, placed), unschedulable(run, pod, workload, placed.neededNewNode), [
    DOUBTS.newNode,
  ]);
}

/** A new set's pods are turned down once, while their Immediate claims are provisioned. */
function briefWait(run: Run, { workload, pods, slot }: WorkloadState): Fault | undefined {
  const [template] = workload.claimTemplates;
  const first = template && isCreated(slot) ? run.claims.get(pods[0]?.mounts[0]?.key ?? "") : undefined;
  if (!template || !first?.isNew || first.info?.standing !== "known" || first.info.late || first.volume?.volume)
    return undefined;
  return {
    cause: { kind: "brief-wait", workload, template, className: first.info.name },
    key: `brief ${slot.key}`,
    doubts: NONE,
  };
}
