import { NONE } from "../../model/collections";
import type { Workload } from "../../model/workload";
import { DOUBTS } from "../doubts";
import type { Rejection, Unschedulable } from "../problem";
import { Filters } from "../simulate/filters";
import type { Obstacle } from "../simulate/kubelet";
import type { Fault, PodState, Run } from "../simulate/run";
import { faultOfClaim } from "./binding";
import { conflictFault } from "./conflicts";
import { constraintFault, doubtsOfMounts, faultOfPod, unschedulable } from "./placement";

/** Why a pod that has its node and its claims does not start. */
export function obstacleFault(
  run: Run,
  pod: PodState,
  workload: Workload,
  obstacle: Exclude<Obstacle, { what: "claim" }>,
): Fault | undefined {
  const { cluster } = run;
  const state = "mount" in obstacle ? run.claims.get(obstacle.mount.key) : undefined;
  const volume = state?.volume?.volume;
  const turnedDown = (decisive: Rejection): Unschedulable => ({
    ...unschedulable(run, pod, workload, NONE),
    rejections: undefined,
    decisive,
  });
  switch (obstacle.what) {
    case "node":
      return faultOfPod(workload, { kind: "no-node", unschedulable: turnedDown(obstacle.rejection) }, [
        DOUBTS.kubeletAdmission,
      ]);
    case "affinity": {
      const doubts = [
        ...doubtsOfMounts(run, pod),
        ...(pod.host?.imagined && pod.spec.nodeName ? [DOUBTS.hostLabel] : NONE),
      ];
      return constraintFault(run, pod, new Filters(run, pod), turnedDown("volume-affinity"), doubts);
    }
    case "volume-mode":
      return (
        state &&
        volume &&
        faultOfClaim(
          state,
          { kind: "volume-mismatch", site: state, volume, mismatches: ["volume-mode"], isBound: true },
          [DOUBTS.usedAsClaimed],
        )
      );
    case "disk-zone": {
      const source = obstacle.mount.volume.type === "disk" ? obstacle.mount.volume.source : volume?.sources[0];
      const disk = source && cluster.diskOf(source);
      const { known, possible } = run.scenario.hosts;
      // The pools of a cluster that this plan creates are all that it has.
      const mayGainNodes =
        known.length > 0 && (cluster.isNew ? cluster.world.cloud?.autoscales : possible()?.length !== 0);
      return (
        disk &&
        faultOfPod(workload, { kind: "disk-elsewhere", workload, disk, volume }, mayGainNodes ? [DOUBTS.newNode] : NONE)
      );
    }
    case "driver": {
      const { driver, removedIn } = obstacle;
      const doubts = removedIn
        ? [DOUBTS.oldCluster(removedIn)]
        : [...cluster.excuses(`CSIDriver/${driver}`), ...(cluster.isNew ? NONE : [DOUBTS.lateDriver])];
      return {
        cause: { kind: "driver-missing", driver, subject: volume?.resource ? volume : workload, removedIn },
        key: `driver ${driver}`,
        doubts,
      };
    }
    case "holder": {
      const { mount, holder, conflict } = obstacle;
      const doubts = [...obstacle.doubts, ...(state?.doubts ?? NONE), ...(state?.volume?.doubts ?? NONE)];
      return conflictFault(pod, workload, mount, holder, conflict, conflict === "single-pod" ? NONE : doubts);
    }
  }
}
