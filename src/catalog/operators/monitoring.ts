import type { Operator, ReplicaSet } from "../operator";

function prometheusOperator(kind: string): Operator {
  const name = `${kind.toLowerCase()}-{name}`;
  const volume = { path: "storage.volumeClaimTemplate", spec: "spec", key: "metadata.name", defaultKey: `${name}-db` };
  return {
    group: "monitoring.coreos.com",
    kind,
    sets: [
      {
        path: "spec",
        name,
        replicas: "replicas",
        shards: "shards",
        pod: "",
        volumes: [{ ...volume, claim: "{volume}-{workload}-{i}" }],
      },
    ],
    deletesClaims: { path: "spec.persistentVolumeClaimRetentionPolicy.whenDeleted", is: "Delete" },
    deletesOnScaleDown: { path: "spec.persistentVolumeClaimRetentionPolicy.whenScaled", is: "Delete" },
    deletesStatefulSets: true,
    overriddenBy: ["spec.storage.emptyDir", "spec.storage.ephemeral"],
    source:
      "prometheus-operator/prometheus-operator Documentation/platform/storage.md, pkg/prometheus/common.go, pkg/k8s/statefulset.go",
  };
}

const VICTORIA_METRICS = {
  group: "operator.victoriametrics.com",
  expands: true,
  source: "VictoriaMetrics/operator api/operator/v1beta1, internal/controller/operator/factory",
};

function victoriaMetricsSet(path: string, name: string, defaultKey: string): ReplicaSet {
  const volume = { path: "storage.volumeClaimTemplate", spec: "spec", key: "metadata.name", defaultKey };
  return { path, name, replicas: "replicaCount", pod: "", volumes: [{ ...volume, claim: "{volume}-{workload}-{i}" }] };
}

/** `useLegacyNaming` gives a set, and so its claims, the name that the standalone charts use. */
function underEitherName(set: ReplicaSet, legacyName: string): ReplicaSet[] {
  const path = "$.spec.useLegacyNaming";
  return [
    { ...set, when: { path, isNot: true } },
    { ...set, name: legacyName, when: { path, is: true } },
  ];
}

function singleNode(kind: string): Operator {
  const volumes = [{ path: "storage", claim: "{workload}", spec: "" }];
  const set = { path: "spec", kind: "Deployment", name: `${kind.toLowerCase()}-{name}`, pod: "", volumes };
  return {
    ...VICTORIA_METRICS,
    kind,
    sets: underEitherName(set, "{name}"),
    deletesClaims: { path: "spec.removePvcAfterDelete", is: true },
    // factory/finalize/vmsingle.go and vlogs.go. The finalizers of its other kinds leave the references alone.
    releasesClaims: true,
  };
}

const BY_RETENTION_POLICY = {
  deletesClaims: { path: "persistentVolumeClaimRetentionPolicy.whenDeleted", is: "Delete" },
  deletesOnScaleDown: { path: "persistentVolumeClaimRetentionPolicy.whenScaled", is: "Delete" },
};

export const MONITORING_OPERATORS: readonly Operator[] = [
  prometheusOperator("Prometheus"),
  prometheusOperator("Alertmanager"),
  singleNode("VMSingle"),
  singleNode("VLogs"),
  {
    ...VICTORIA_METRICS,
    ...BY_RETENTION_POLICY,
    kind: "VMCluster",
    sets: [
      ...underEitherName(victoriaMetricsSet("spec.vmstorage", "vmstorage-{name}", "vmstorage-db"), "{name}-vmstorage"),
      ...underEitherName(
        victoriaMetricsSet("spec.vmselect", "vmselect-{name}", "vmselect-cachedir"),
        "{name}-vmselect",
      ),
    ],
  },
  {
    ...VICTORIA_METRICS,
    ...BY_RETENTION_POLICY,
    kind: "VMAlertmanager",
    sets: underEitherName(victoriaMetricsSet("spec", "vmalertmanager-{name}", "vmalertmanager-{name}-db"), "{name}"),
  },
];
