// Lets the control plane work on the cluster as it stands. What is stuck at the end is stuck for a cause that it models.
import { PLAIN_DELIVERY } from "../../carriers/carrier";
import { apiKindOf, type Claim, type Key, keyOf, keyOfRef } from "../../model/objects";
import { liveResource } from "../../model/standing";
import { joinNames, knownItems } from "../../model/unknown";
import { type Pod, replicaCount, type Workload } from "../../model/workload";
import type { Change } from "../../model/world";
import { NONE } from "../../util/collections";
import type { Cluster } from "../cluster/cluster";
import { controllerOf } from "../cluster/live-pods";
import { Nodes } from "../cluster/nodes";
import { Diagnosis } from "../diagnose/diagnosis";
import { mountFailure } from "../diagnose/mounting";
import { warningsOf } from "../diagnose/warnings";
import { exploreScenario } from "../explore";
import { Judge } from "../judge";
import type { Outcomes } from "../outcomes";
import { refOf } from "../problem";
import { scenariosOf } from "../scenario/scenario";
import { settle } from "../simulate/apply";
import { isRolledOut, rollingBounds } from "../simulate/controllers";
import { ensureClaim } from "../simulate/pods";
import { loadPresent } from "../simulate/present";
import type { Mount, PodState, Run } from "../simulate/run";
import { judgeRestarts, podsAtOddsWithTheirNodes } from "./restarts";
import { claimsOf, type LiveWorkload, modelOf } from "./workloads";

/** @param spare Claims that no pod uses. A pod whose claim is missing may have meant one of them. */
export function followPresent(
  cluster: Cluster,
  all: ReadonlyMap<Key, LiveWorkload>,
  spare: readonly Claim[],
): Outcomes[] {
  const unbound = cluster.world.live.filter(
    (object): object is Claim =>
      object.kind === "PersistentVolumeClaim" && object.phase === "Pending" && !object.terminating,
  );
  const atOdds = podsAtOddsWithTheirNodes(cluster);
  const workloads = cluster.takes("settled-workloads")
    ? worthFollowing(cluster, all, unbound, atOdds)
    : [...all.values()];
  if (workloads.length + unbound.length === 0) return NONE;
  declare(cluster, [...workloads.map(modelOf), ...unbound, ...spare]);
  return scenariosOf(cluster, new Nodes(cluster)).scenarios.map((scenario) =>
    exploreScenario(cluster, scenario(), new Map(), (run, outcomes) => {
      judgeStanding(run, outcomes);
      judgeRestarts(run, outcomes, atOdds);
    }),
  );
}

/** The model follows what a plan declares, so each of these is declared as it is, and left unchanged. */
export function declare({ inventory }: Cluster, objects: readonly (Claim | Workload)[]): void {
  const changes = objects.map((live): Change => {
    const resource = liveResource(apiKindOf(live), live);
    const object =
      live.kind === "Workload"
        ? { ...live, resource, claimTemplates: knownItems(live.claimTemplates).map((one) => ({ ...one, resource })) }
        : { ...live, resource };
    return { resource, action: "keep", before: object, after: object, delivery: PLAIN_DELIVERY };
  });
  inventory.declare(changes);
}

/** Its controller and the scheduler have nothing left to do. */
export function isSettled({ listed, pods }: LiveWorkload): boolean {
  if (pods.some(({ phase }) => phase === "Pending")) return false;
  const running = pods.filter(({ phase }) => phase === "Running");
  const revision = running[0]?.owners[0]?.name;
  return (
    !listed || (running.length === replicaCount(listed) && running.every(({ owners }) => owners[0]?.name === revision))
  );
}

function overlapsInRollout({ listed }: LiveWorkload): boolean {
  return (
    listed?.apiKind === "Deployment" && rollingBounds(listed, replicaCount(listed)).unavailable < replicaCount(listed)
  );
}

/** Those of which something could be said, and those that share a claim or a disk with one of them. */
function worthFollowing(
  { inventory }: Cluster,
  byKey: ReadonlyMap<Key, LiveWorkload>,
  unbound: readonly Claim[],
  atOdds: ReadonlySet<Pod>,
): LiveWorkload[] {
  const all = [...byKey.values()];
  const chosen = new Set(
    all.filter((each) => !isSettled(each) || overlapsInRollout(each) || each.pods.some((pod) => atOdds.has(pod))),
  );
  const seen = new Set<Key>();
  const addUsers = (key: Key): void => {
    for (const user of seen.has(key) ? NONE : inventory.livePods.mounting(key).map(controllerOf))
      chosen.add(byKey.get(keyOfRef(user)) as LiveWorkload);
    seen.add(key);
  };
  unbound.map(keyOf).forEach(addUsers);
  for (const workload of chosen) claimsOf(workload).forEach(addUsers);
  return all.filter((workload) => chosen.has(workload));
}

function judgeStanding(run: Run, outcomes: Outcomes): void {
  loadPresent(run);
  for (const pod of run.pods) for (const mount of pod.mounts) tieToTemplate(run, pod, mount);
  const mounting = [...run.pendingPods].filter(({ host }) => host);
  settle(run);
  outcomes.isCutShort ||= run.isCutShort;
  new Judge(run, outcomes, undefined).record();
  const diagnosis = new Diagnosis(run);
  for (const state of run.workloads.values()) {
    const occurrence = { ref: refOf(state.workload), isNews: true };
    // The judge asks only the first of a workload's stuck pods.
    for (const pod of state.pods) {
      const failure = pod.live && pod.phase === "pending" && diagnosis.ofPod(pod);
      if (failure) outcomes.addFailure(failure, { ...occurrence, isFatal: true });
    }
    if (!isRolledOut(run, state)) continue;
    const unmounted = mounting.find(({ owner }) => owner === state);
    for (const warning of [unmounted && mountFailure(run, state, unmounted), ...warningsOf(run, state)])
      if (warning) outcomes.addFailure(warning, { ...occurrence, isFatal: false });
  }
}

/** A claim that a template made is changed at that template. If it is missing, its controller makes it again. */
function tieToTemplate(
  run: Run,
  { owner, namespace, name: podName, phase }: PodState,
  { key, name, volume }: Mount,
): void {
  if (!owner) return;
  const { workload: maker } = owner;
  const isOfSet = maker.apiKind === "StatefulSet" && name === joinNames(volume.name, podName);
  if (!isOfSet && volume.type !== "ephemeral") return;
  const template =
    volume.type === "ephemeral"
      ? { ...volume.template, resource: maker.resource }
      : knownItems(maker.claimTemplates).find((one) => one.name === volume.name);
  const state = run.claims.get(key);
  if (state) {
    const path = template?.path ?? ["spec", "volumeClaimTemplates"];
    Object.assign(state, { maker, claim: { ...state.claim, name: volume.name, path, resource: maker.resource } });
  } else if (template && phase === "pending") ensureClaim(run, { namespace, name, claim: template, maker }, key);
}
