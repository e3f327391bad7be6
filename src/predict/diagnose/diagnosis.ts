import { addTo, distinct, groupBy, NONE, once } from "../../model/collections";

import { identityOf, keyOf, type Volume } from "../../model/objects";
import { couldMakeClaim, hasStorage, type Workload } from "../../model/workload";
import { dependsOn } from "../../model/world";
import type { Slot } from "../cluster/inventory";
import { DOUBTS } from "../doubts";
import { victimOf } from "../problem";
import type { Step } from "../scenario/steps";
import { isRolledOut, laggards } from "../simulate/controllers";

import { obstacleOn } from "../simulate/kubelet";
import { refusalAnywhere } from "../simulate/provisioner";
import {
  awaitsConsumer,
  type ClaimState,
  type Fault,
  type Mount,
  type PodState,
  type Run,
  type WorkloadState,
} from "../simulate/run";
import { unreadyMount } from "../simulate/scheduler";
import { namedVolumeFault, noVolumeFault, silent } from "./binding";

import { emptyClassFault } from "./intent";
import { obstacleFault } from "./obstacles";
import { faultOfPod, placementFault, unschedulable } from "./placement";

/** Stuck, for a cause that is reported elsewhere. */
export const CONSEQUENCE = silent(NONE);

/** Traces each thing that is stuck at the end of a run back to its root cause, across Terraform and Kubernetes. */
export class Diagnosis {
  private readonly faults = new Map<object, Fault | undefined>();
  /** The waiting steps whose faults are being traced, outermost first. Meeting one again closes a cycle. */
  private readonly tracing: Step[] = [];
  private readonly writeSteps = once(
    () => new Map(this.run.scenario.steps.filter(({ verb }) => verb !== "delete").map((step) => [step.slot, step])),
  );
  private readonly pendingByMount = once(() => {
    const pods = new Map<string, PodState[]>();
    for (const pod of this.run.pendingPods) for (const { key } of pod.mounts) addTo(pods, key, pod);
    return pods;
  });
  private readonly plannedByMount = once(() => {
    const mounts = this.run.scenario.workloads.flatMap(
      (slot) =>
        slot.planned?.pod.volumes.map((volume) => ({
          slot,
          key: volume.type === "claim" && `${slot.planned?.namespace}/${volume.claimName}`,
        })) ?? NONE,
    );
    return groupBy(mounts, ({ key }) => key);
  });
  private readonly obstructions = new Map<readonly Step[], readonly Step[]>();

  constructor(private readonly run: Run) {}

  writeStepOf(slot: Slot): Step | undefined {
    return this.writeSteps().get(slot);
  }

  /** Why a step is not done. */
  ofStep(step: Step): Fault | undefined {
    const status = this.run.statuses.get(step);
    if (status === "done") return undefined;
    if (status === undefined) return this.whyUnstarted(step);
    if (status !== "waiting") return status;
    return this.remembered(step, () => {
      this.tracing.push(step);
      const fault = step.verb === "delete" ? this.ofDelete(step) : this.ofAwaited(step);
      this.tracing.pop();
      return fault ?? CONSEQUENCE;
    });
  }

  /** Why the object that a slot plans has not been written. */
  ofUnwritten(slot: Slot): Fault | undefined {
    const step = this.writeSteps().get(slot);
    const status = step && this.run.statuses.get(step);
    if (
      !step ||
      status === "done" ||
      status === "waiting" ||
      (status && this.run.hindrances.get(step.change)?.when === "afterwards")
    )
      return undefined;
    return this.ofStep(step);
  }

  /** Nothing, for a claim that is bound or harmlessly waits for a consumer. */
  ofClaim(state: ClaimState): Fault | undefined {
    if (state.volume && !state.terminating) return undefined;
    const slot = this.run.cluster.inventory.claims.get(state.key);
    const step =
      this.run.scenario.steps.length > 0 &&
      slot &&
      (state.terminating
        ? this.run.scenario.steps.find((other) => other.slot === slot && other.verb === "delete")
        : this.writeSteps().get(slot));
    if (step && this.run.statuses.get(step) === "waiting" && !this.tracing.includes(step)) return this.ofStep(step);
    if (state.terminating) return CONSEQUENCE;
    return this.remembered(state, () => this.ofUnbound(state) ?? this.ofConsumers(state));
  }

  ofWorkload(state: WorkloadState): Fault | undefined {
    if (isRolledOut(this.run, state)) return undefined;
    const stuck = laggards(state).filter(({ phase }) => phase === "pending");
    const pod = stuck.find(({ revision }) => revision === state.revision) ?? stuck[0];
    return (pod ? this.ofPod(pod) : state.fault) ?? CONSEQUENCE;
  }

  private ofPod(pod: PodState): Fault | undefined {
    const workload = pod.owner?.workload;
    if (!workload) return CONSEQUENCE;
    return this.remembered(pod, () => {
      const fault = this.whyPending(pod, workload);
      const { schedulerName = "default-scheduler" } = pod.spec;
      const doubts = [
        ...(schedulerName === "default-scheduler" ? NONE : [DOUBTS.scheduler]),
        ...(hasStorage(workload) ? NONE : [DOUBTS.noStorage]),
      ];
      return fault && doubts.length > 0 && fault.key.startsWith("pod ")
        ? { ...fault, doubts: [...fault.doubts, ...doubts] }
        : fault;
    });
  }

  private whyPending(pod: PodState, workload: Workload): Fault | undefined {
    const { run } = this;
    const { nodeName } = pod.spec;
    if (pod.host) {
      const obstacle = obstacleOn(run, pod, pod.host);
      if (obstacle?.what === "claim") return this.ofUnmounted(workload, obstacle.mount);
      return obstacle && obstacleFault(run, pod, workload, obstacle);
    }
    if (nodeName) {
      const cause = {
        kind: "no-node",
        unschedulable: unschedulable(run, pod, workload, NONE),
        missingNode: nodeName,
      } as const;
      return faultOfPod(workload, cause, run.scenario.hosts.possible()?.length === 0 ? NONE : [DOUBTS.newNode]);
    }
    const mount = unreadyMount(run, pod) ?? pod.mounts.find(({ key }) => run.claims.get(key)?.fault);
    return mount
      ? this.ofMount(workload, mount)
      : placementFault(run, pod, workload, (state) => noVolumeFault(run, state, this.whyAbsent));
  }

  /** A pod that has a node and an unready claim. If the claim awaits the scheduler, the pod has skipped that. */
  private ofUnmounted(workload: Workload, mount: Mount): Fault | undefined {
    const state = this.run.claims.get(mount.key);
    if (!state?.info || !awaitsConsumer(state) || state.terminating || state.fault)
      return this.ofMount(workload, mount);
    const cause = { kind: "node-name", workload, site: state, given: state.info } as const;
    return { cause, key: `node-name ${identityOf(workload)}`, doubts: state.info.doubts };
  }

  private ofMount(workload: Workload, { key, volume: mount }: Mount): Fault | undefined {
    const { cluster, claims, refusedClaims, scenario } = this.run;
    const state = claims.get(key);
    if (state) return state.terminating ? this.ofClaim(state) : (this.ofUnbound(state) ?? CONSEQUENCE);
    const slot = cluster.inventory.claims.get(key);
    const maker = scenario.workloads.find(({ planned: set }) => set !== workload && set && couldMakeClaim(set, key));
    const known =
      refusedClaims?.get(key)?.fault ?? (slot && this.ofUnwritten(slot)) ?? (maker && this.ofUnwritten(maker));
    if (known) return known;
    if (cluster.inventory.namespaces.get(workload.namespace)?.remover && slot?.current) return CONSEQUENCE;
    const deletedBy = slot?.remover?.resource;
    const doubts = [
      ...(deletedBy || cluster.isClosed("PersistentVolumeClaim") ? NONE : [DOUBTS.otherClaims]),
      ...cluster.operatorExcuses(`PersistentVolumeClaim/${key}`),
    ];
    const name = key.slice(key.indexOf("/") + 1);
    if (!deletedBy && cluster.slips.mayBeUnresolved(key)) return silent([DOUBTS.unresolvedName]);
    return {
      cause: { kind: "claim-missing", workload, mount, name, similar: cluster.slips.meantBy(key), deletedBy },
      key: `missing ${identityOf(workload)} ${name}`,
      doubts,
    };
  }

  /** A fault of the claim's own, as opposed to one of the pod that it waits for. */
  private ofUnbound(state: ClaimState): Fault | undefined {
    const { run } = this;
    if (state.volume || (awaitsConsumer(state) && !state.fault)) return undefined;
    const { volumeName } = state.claim;
    return (
      emptyClassFault(run, state, true) ??
      state.fault ??
      (volumeName
        ? namedVolumeFault(run, state, volumeName, this.whyAbsent)
        : noVolumeFault(run, state, this.whyAbsent))
    );
  }

  private ofConsumers(state: ClaimState): Fault | undefined {
    const pods = this.pendingByMount().get(state.key) ?? NONE;
    // One scheduled consumer would be enough, so its fault outranks that of a pod which skips the scheduler.
    const pod = pods.find(({ spec }) => !spec.nodeName);
    const planned = (this.plannedByMount().get(state.key) ?? NONE).filter(
      ({ slot }) => slot.planned?.apiKind !== "CronJob",
    );
    const unwritten = (): Fault | undefined => planned.map(({ slot }) => this.ofUnwritten(slot)).find((fault) => fault);
    const fault = (pod && this.ofPod(pod)) ?? unwritten() ?? (pods[0] && this.ofPod(pods[0]));
    if (fault || this.tracing.length > 0 || !state.info) return fault;
    const refusal = state.isNew ? refusalAnywhere(this.run, state, state.info) : undefined;
    return (
      refusal &&
      (emptyClassFault(this.run, state, true) ?? { ...refusal, doubts: [...refusal.doubts, DOUBTS.laterConsumer] })
    );
  }

  private ofAwaited({ slot, change }: Step): Fault | undefined {
    const { run } = this;
    const workload = run.workloads.get(slot);
    if (workload) return this.ofWorkload(workload);
    const state = run.claims.get(slot.key);
    const fault = state && this.ofClaim(state);
    if (!state?.info || (fault && fault.cause?.kind !== "deadlock")) return fault;
    const meant = emptyClassFault(run, state, true);
    if (meant ?? fault) return meant ?? fault;
    if (run.cluster.slips.hasUnresolvedMounts()) return silent([DOUBTS.unresolvedName]);
    return {
      cause: { kind: "deadlock", waiter: change, path: NONE, given: state.info },
      key: `deadlock ${state.key}`,
      doubts: [...state.info.doubts, ...run.cluster.operatorExcuses()],
    };
  }

  private ofDelete({ slot, change }: Step): Fault | undefined {
    const { run } = this;
    const subject = change.before;
    if (!subject) return undefined;
    const claim = subject.kind === "PersistentVolume" ? run.volumes.get(slot.key)?.claim : undefined;
    // A volume whose claim is itself being deleted only waits for that.
    if (claim?.terminating) return this.ofClaim(claim);
    const users = claim ? NONE : run.usersOf(slot.key);
    const [remover] = run.cluster.world.unseenRemovals;
    if (remover && users.length > 0 && users.every(({ owner }) => !owner)) return silent([DOUBTS.unseenOwner(remover)]);
    const holders = claim
      ? [victimOf(claim)]
      : distinct(users.map((pod) => pod.owner?.workload ?? pod.live)).flatMap((holder) =>
          holder ? victimOf(holder) : [],
        );
    const holderIsUpdated = users.some(({ owner }) => owner?.slot.writer?.action === "update");
    return {
      cause: { kind: "delete-blocked", change, subject, holders, holderIsUpdated },
      key: `delete ${identityOf(subject)}`,
      doubts: NONE,
    };
  }

  private readonly whyAbsent = (volume: Volume): Fault | undefined =>
    this.ofUnwritten(this.run.cluster.inventory.slotOf(volume));

  /** A step is held up by the started steps before it. If one of those is waiting for it in turn, neither can end. */
  private whyUnstarted(step: Step): Fault {
    const obstructions = step.after.flatMap((group) => this.obstructionsIn(group));
    const waiter = this.tracing.findLast((traced) => obstructions.includes(traced));
    if (!waiter) return (obstructions[0] && this.ofStep(obstructions[0])) ?? CONSEQUENCE;
    const { order } = this.run.cluster.world;
    const [from, to] = [step.change.resource, waiter.change.resource];
    const state = waiter.change.after && this.run.claims.get(keyOf(waiter.change.after));
    const given =
      waiter.change.after?.kind === "PersistentVolumeClaim" && step.change.after?.kind === "Workload"
        ? state?.info
        : undefined;
    const path = dependsOn(order, from, to) ? order.path(from, to) : NONE;
    return {
      cause: { kind: "deadlock", waiter: waiter.change, needs: step.change, path, given },
      key: `deadlock ${waiter.slot.key}`,
      doubts: given?.doubts ?? NONE,
    };
  }

  private obstructionsIn(group: readonly Step[]): readonly Step[] {
    const known = this.obstructions.get(group);
    if (known) return known;
    this.obstructions.set(group, NONE);
    const found = group.flatMap((step) => {
      const status = this.run.statuses.get(step);
      return status === "done" ? NONE : status ? [step] : step.after.flatMap((earlier) => this.obstructionsIn(earlier));
    });
    this.obstructions.set(group, distinct(found));
    return this.obstructionsIn(group);
  }

  /** Each answer is worked out once. One that is asked for again on the way is a cycle, and has no answer of its own. */
  private remembered(subject: object, diagnose: () => Fault | undefined): Fault | undefined {
    if (this.faults.has(subject)) return this.faults.get(subject);
    this.faults.set(subject, CONSEQUENCE);
    const fault = diagnose();
    this.faults.set(subject, fault);
    return fault;
  }
}
