import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ClusterSpec, Observation } from "../harness";
import type { Json } from "../harness/api";
import type { Applied } from "../harness/apply";
import { SNAPSHOT_KINDS } from "../harness/cluster";
import { claimNameOf } from "../harness/stand-ins/mount";

/** What became of one set-up in one apply. */
export interface Observed extends Observation {
  readonly apply: Applied["outcome"];
  /** The twists and changes that the generator made. */
  readonly history: readonly string[];
  /** What went wrong although nothing is stuck, such as a claim that now has another volume. */
  readonly surprises: readonly string[];
  /** Terraform's errors and Kubernetes' warnings. */
  readonly messages: readonly string[];
}

/** The content of observed.json. */
export interface Recording {
  readonly provider: string;
  readonly cluster: ClusterSpec;
  readonly setups: Record<string, Observed>;
}

/** The content of pools.json. */
export interface NodeRecording {
  readonly cluster: ClusterSpec;
  /** What the cloud did to its node pools. */
  readonly history: readonly string[];
}

/** One apply of one set-up, with the plan and the snapshot cut down to it. */
export interface Trial {
  readonly name: string;
  readonly folder: string;
  readonly plan: Json;
  readonly snapshot: Json;
  /** The cluster after the apply, with its warning events. */
  readonly after: Json;
  readonly cinder: ClusterSpec["cinder"];
  drivers: ClusterSpec["drivers"];
  readonly observed: Observed;
}

/** One set-up under a change of the node pools. */
export interface NodeTrial extends Pick<Trial, "name" | "folder" | "plan" | "snapshot" | "after" | "cinder"> {
  readonly history: readonly string[];
  /** A pod was running on one of its claims. */
  readonly isRunning: boolean;
  /** The cluster after the pods on the nodes that changed in place were restarted too. */
  readonly restarted: Json;
  /** The cluster after that, once the old nodes were back with their old labels and taints. */
  readonly undone: Json;
}

/** 0 for a first apply. */
export const stepOf = (history: readonly string[]) => history.filter((entry) => entry === "then").length;

export const isFirstApply = ({ history }: Observed) => stepOf(history) === 0;

export const wasChangedByHand = (history: readonly string[]) => history.some((entry) => entry.endsWith(" by hand"));

export const setupName = (index: number) => `s${String(index).padStart(4, "0")}`;

/** The set-up that an address, a name or a `Kind/namespace/name` belongs to. */
export const setupIn = (text: string) => /(?:^|[./])(s\d{4,})/.exec(text)?.[1];

export const setupsIn = (text: string): string[] => text.match(/\bs\d{4,}/g) ?? [];

export const writeJson = (file: string, value: unknown) => writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"));

/** The folders under `dir`, itself included, that hold the file that ends a recording. */
export function recordedFolders(dir: string, file: "observed.json" | "pools.json"): string[] {
  if (existsSync(join(dir, file))) return [dir];
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => recordedFolders(join(dir, name), file));
}

const readAll = (folder: string, ...names: string[]) => names.map((name) => readJson(join(folder, `${name}.json`)));

export const itemsOf = ({ items }: Json, kind: string): Json[] => items.filter((item: Json) => item.kind === kind);

/** The set-ups that had a bound claim. */
export function readNodeTrials(folder: string): NodeTrial[] {
  const [plan, snapshot, after, restarted, undone] = readAll(folder, "plan", "cluster", "after", "restarted", "undone");
  const { cluster, history }: NodeRecording = readJson(join(folder, "pools.json"));
  const running = itemsOf(snapshot, "Pod").filter((pod) => pod.status.phase === "Running" && claimsOf(pod).length > 0);
  const bound = itemsOf(snapshot, "PersistentVolumeClaim").filter(({ status }) => status.phase === "Bound");
  return [...new Set<string>(bound.map(({ metadata }) => metadata.namespace))].map((name) => ({
    name,
    isRunning: running.some(({ metadata }) => metadata.namespace === name),
    folder,
    plan,
    snapshot: cutSnapshot(snapshot, name),
    after: cutSnapshot(after, name),
    restarted: cutSnapshot(restarted, name),
    undone: cutSnapshot(undone, name),
    cinder: cluster.cinder,
    history,
  }));
}

/** The claims that a pod mounts, as `namespace/name`. */
export const claimsOf = (pod: Json): string[] =>
  (pod.spec.volumes ?? [])
    .flatMap((volume: Json) => claimNameOf(pod, volume) ?? [])
    .map((name: string) => `${pod.metadata.namespace}/${name}`);

export function readTrials(folder: string): Trial[] {
  const [plan, snapshot, after] = readAll(folder, "plan", "cluster", "after");
  const { cluster, setups }: Recording = readJson(join(folder, "observed.json"));
  return Object.entries(setups).map(([name, observed]) => ({
    name,
    folder,
    plan: cutPlan(plan, name),
    snapshot: cutSnapshot(snapshot, name),
    after: cutSnapshot(after, name),
    cinder: cluster.cinder,
    drivers: cluster.drivers,
    observed,
  }));
}

export function cutPlan(plan: Json, name: string): Json {
  const own = (entries?: Json[]) => entries?.filter((entry) => setupIn(entry.address ?? entry.resource) === name);
  const inRoot = (part: Json) => ({ ...part, root_module: { resources: own(part.root_module.resources) } });
  return {
    ...plan,
    planned_values: inRoot(plan.planned_values),
    resource_drift: own(plan.resource_drift),
    resource_changes: own(plan.resource_changes),
    prior_state: plan.prior_state && { ...plan.prior_state, values: inRoot(plan.prior_state.values) },
    configuration: inRoot(plan.configuration),
    relevant_attributes: own(plan.relevant_attributes),
  };
}

/** A `kubectl get` list shows that it has all of a kind by holding some, so the cut has to say which kinds those were. */
export function cutSnapshot(snapshot: Json, name: string): Json {
  const ownerOf = ({ metadata, spec }: Json) =>
    setupIn(metadata.namespace ?? spec?.claimRef?.namespace ?? metadata.name);
  const items = snapshot.items.filter((item: Json) => (ownerOf(item) ?? name) === name);
  return { kind: "PvcPreflightSnapshot", formatVersion: 1, parameters: "all", kinds: SNAPSHOT_KINDS, items };
}
