import { HIDDEN } from "../catalog/parameters/check";
import type { Meta } from "../model/meta";
import type { Path } from "../model/resource";
import { isUnknown, type Knowable, UNKNOWN } from "../model/unknown";
import type { Strategy, Workload, WorkloadKind } from "../model/workload";
import { NONE } from "../util/collections";
import { claimSpec, decodeTemplate } from "./claim";
import { defineKind, keptAnnotation, type KindEntry, labelledMetadata, METADATA, metadata } from "./kind";
import { decodePodSpec, pluginFoldersOf, podSpec } from "./pod-spec";
import {
  apiOnly,
  assigned,
  computed,
  count,
  flag,
  list,
  map,
  object,
  optional,
  type Parsed,
  text,
  unread,
} from "./schema";
import { decodeSelector, labelSelector } from "./selectors";

const strategy = computed(
  optional(
    object({ type: text, rollingUpdate: computed(object({ maxSurge: text, maxUnavailable: text, partition: count })) }),
  ),
);
const template = object({ metadata: object({ labels: map() }), spec: podSpec });

/** No annotation of a claim template can change, so a snapshot keeps every key, though it hides most values. */
const annotations = map((key, value) => keptAnnotation(key, value) ?? HIDDEN);
const setTemplate = object({ metadata: object({ ...METADATA, annotations }), spec: claimSpec });

/** Each controller has some of these. */
const SPEC = {
  replicas: computed(count),
  parallelism: count,
  completions: count,
  suspend: flag,
  paused: flag,
  strategy,
  updateStrategy: strategy,
  podManagementPolicy: computed(text),
  ordinals: apiOnly(object({ start: count })),
  persistentVolumeClaimRetentionPolicy: computed(object({ whenDeleted: text, whenScaled: text })),
  volumeClaimTemplates: list(setTemplate),
  selector: unread,
  serviceName: unread,
  template,
};
const workloadSpec = object(SPEC);
/** These decide whether a StatefulSet that is made anew can adopt the pods that run. */
const setSpec = object({ ...SPEC, selector: labelSelector, serviceName: text });
const setStatus = apiOnly(object({ updateRevision: assigned }));

type RawSpec = Parsed<typeof workloadSpec> | Parsed<typeof setSpec>;

const RECREATE: Strategy = { type: "Recreate" };
const ON_DELETE: Strategy = { type: "OnDelete" };

const BARE: Path = ["spec"];
const TEMPLATED: Path = ["spec", "template", "spec"];
const SCHEDULED: Path = ["spec", "jobTemplate", ...TEMPLATED];

function controller(kind: WorkloadKind, group: string, ...typed: string[]): KindEntry {
  // A snapshot has these two, for what a Helm release has installed.
  const plural = kind === "Deployment" || kind === "StatefulSet" ? `${kind.toLowerCase()}s` : undefined;
  if (kind === "StatefulSet")
    return defineKind(
      { kind, group, namespaced: true, plural, typed },
      { metadata, spec: setSpec, status: setStatus },
      ({ spec, status }, meta) => {
        const set = decodeWorkload(kind, meta, spec, spec.template, TEMPLATED);
        return status.updateRevision ? { ...set, updateRevision: status.updateRevision } : set;
      },
    );
  return defineKind(
    { kind, group, namespaced: true, plural, typed },
    { metadata, spec: workloadSpec },
    ({ spec }, meta) => decodeWorkload(kind, meta, spec, spec.template, TEMPLATED),
  );
}

export const CONTROLLERS: readonly KindEntry[] = [
  controller("Deployment", "apps", "deployment"),
  controller("StatefulSet", "apps", "stateful_set"),
  controller("DaemonSet", "apps", "daemonset", "daemon_set"),
  controller("ReplicaSet", "apps"),
  controller("ReplicationController", "", "replication_controller"),
  controller("Job", "batch", "job"),
  defineKind(
    { kind: "CronJob", group: "batch", namespaced: true, typed: ["cron_job"] },
    { metadata, spec: object({ suspend: flag, jobTemplate: object({ spec: workloadSpec }) }) },
    ({ spec: { suspend, jobTemplate } }, meta) =>
      decodeWorkload("CronJob", meta, jobTemplate.spec, jobTemplate.spec.template, SCHEDULED, suspend),
  ),
];

/** One that a resource declares is a workload. One that the cluster shows is a pod. */
export const POD = defineKind(
  { kind: "Pod", group: "", namespaced: true, plural: "pods", typed: ["pod"] },
  { metadata: labelledMetadata, spec: podSpec, status: apiOnly(object({ phase: assigned })) },
  (json, meta) => {
    if (meta.resource?.mode === "managed") return decodeWorkload("Pod", meta, workloadSpec.absent, json, BARE);
    const { labels, deletionTimestamp, creationTimestamp = "" } = json.metadata;
    return {
      kind: "Pod",
      namespace: meta.namespace,
      name: meta.name,
      uid: meta.uid,
      owners: meta.owners,
      annotations: meta.annotations,
      spec: decodePodSpec(json.spec, labels, meta, BARE),
      phase: deletionTimestamp ? "Terminating" : (json.status.phase ?? "Pending"),
      created: creationTimestamp,
    };
  },
);

function decodeWorkload(
  apiKind: WorkloadKind,
  meta: Meta,
  spec: RawSpec,
  pod: Parsed<typeof template>,
  podPath: Path,
  suspend = spec.suspend,
): Workload {
  const claimTemplates = (apiKind === "StatefulSet" ? spec.volumeClaimTemplates : NONE).map((json, index) =>
    isUnknown(json) || isUnknown(json.metadata.name)
      ? UNKNOWN
      : decodeTemplate(json, meta, json.metadata.name ?? "", ["spec", "volumeClaimTemplates", index]),
  );
  const retention = spec.persistentVolumeClaimRetentionPolicy;
  return {
    kind: "Workload",
    apiKind,
    namespace: meta.namespace,
    name: meta.name,
    uid: meta.uid,
    owners: meta.owners,
    annotations: meta.annotations,
    resource: meta.resource,
    replicas: isUnknown(suspend) ? suspend : suspend ? 0 : decodeReplicas(spec, apiKind),
    paused: spec.paused ?? false,
    pod: decodePodSpec(pod.spec, pod.metadata.labels, meta, podPath, claimTemplates),
    pluginFolders: apiKind === "DaemonSet" ? pluginFoldersOf(pod.spec) : undefined,
    strategy: decodeStrategy(spec, apiKind),
    claimTemplates,
    selector: decodeSelector(spec.selector),
    serviceName: spec.serviceName,
    firstOrdinal: spec.ordinals.start ?? 0,
    podManagementPolicy: spec.podManagementPolicy || "OrderedReady",
    whenDeleted: retention.whenDeleted || "Retain",
    whenScaled: retention.whenScaled || "Retain",
  };
}

function decodeReplicas({ replicas = 1, parallelism = 1, completions }: RawSpec, kind: WorkloadKind): Knowable<number> {
  if (kind !== "Job" && kind !== "CronJob") return replicas;
  return isUnknown(parallelism) || isUnknown(completions) ? UNKNOWN : Math.min(parallelism, completions || Infinity);
}

function decodeStrategy(spec: RawSpec, apiKind: WorkloadKind): Knowable<Strategy> {
  if (apiKind !== "Deployment" && apiKind !== "StatefulSet" && apiKind !== "DaemonSet") return ON_DELETE;
  const written = spec.updateStrategy ?? spec.strategy;
  if (isUnknown(written) || isUnknown(written?.type)) return UNKNOWN;
  if (written?.type === "OnDelete") return ON_DELETE;
  // A DaemonSet replaces the pod of a node by first deleting it.
  if (written?.type === "Recreate" || apiKind === "DaemonSet") return RECREATE;
  const { maxSurge, maxUnavailable, partition = 0 } = written?.rollingUpdate ?? {};
  if (isUnknown(maxSurge) || isUnknown(maxUnavailable) || isUnknown(partition)) return UNKNOWN;
  return { type: "RollingUpdate", maxSurge: maxSurge || "25%", maxUnavailable: maxUnavailable || "25%", partition };
}
