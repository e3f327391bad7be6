// Kubernetes API objects with short defaults. Any value may be an Expression.

export const RWO = "ReadWriteOnce";
export const RWX = "ReadWriteMany";
export const ROX = "ReadOnlyMany";
export const RWOP = "ReadWriteOncePod";
export const ZONE = "topology.kubernetes.io/zone";
export const HOSTNAME = "kubernetes.io/hostname";
export const EBS = "ebs.csi.aws.com";
export const EFS = "efs.csi.aws.com";
export const NO_PROVISIONER = "kubernetes.io/no-provisioner";

const object = (apiVersion, kind, { name, namespace, labels, annotations }, rest) => ({
  apiVersion,
  kind,
  metadata: { name, namespace, labels, annotations },
  ...rest,
});

const termOf = (labels) => ({
  matchExpressions: Object.entries(labels).map(([key, values]) => ({ key, operator: "In", values: [values].flat() })),
});

export const claim = ({ size = "5Gi", modes = [RWO], selector, volume, ...given } = {}) =>
  object(
    "v1",
    "PersistentVolumeClaim",
    { name: "data", namespace: "default", ...given },
    {
      spec: {
        accessModes: modes,
        resources: { requests: { storage: size } },
        storageClassName: given.class,
        volumeName: volume,
        volumeMode: given.volumeMode,
        selector: selector && { matchLabels: selector },
      },
    },
  );

/** `on` holds the node labels that it is pinned to. */
export const volume = ({ name = "disk", size = "5Gi", modes = [RWO], on, source, reservedFor, ...given } = {}) =>
  object(
    "v1",
    "PersistentVolume",
    { name, ...given },
    {
      spec: {
        accessModes: modes,
        capacity: { storage: size },
        storageClassName: given.class,
        volumeMode: given.volumeMode ?? "Filesystem",
        persistentVolumeReclaimPolicy: given.reclaim ?? "Retain",
        claimRef: reservedFor && { namespace: "default", name: reservedFor },
        nodeAffinity: on && { required: { nodeSelectorTerms: [termOf(on)] } },
        ...(source ?? { nfs: { server: "nfs.example.com", path: "/exports" } }),
      },
    },
  );

export const csi = (driver, volumeHandle, volumeAttributes?) => ({ csi: { driver, volumeHandle, volumeAttributes } });

/** Binds late, unless `immediate`. `on` holds its allowed topology. */
export const storageClass = ({ provisioner = EBS, immediate, isDefault, on, ...given } = {}) =>
  object(
    "storage.k8s.io/v1",
    "StorageClass",
    {
      name: "fast",
      annotations: isDefault && { "storageclass.kubernetes.io/is-default-class": "true" },
      ...given,
    },
    {
      provisioner,
      parameters: given.parameters,
      volumeBindingMode: given.bindingMode ?? (immediate ? "Immediate" : "WaitForFirstConsumer"),
      reclaimPolicy: given.reclaim ?? "Delete",
      allowVolumeExpansion: given.expands ?? true,
      allowedTopologies: on && [
        { matchLabelExpressions: termOf(on).matchExpressions.map(({ key, values }) => ({ key, values })) },
      ],
    },
  );

export const csiDriver = (name, attachRequired = true) =>
  object("storage.k8s.io/v1", "CSIDriver", { name }, { spec: { attachRequired } });

export const namespace = (name = "shop", annotations?) => object("v1", "Namespace", { name, annotations }, {});

export const quota = (hard, { scopes, ...given } = {}) =>
  object("v1", "ResourceQuota", { name: "storage", namespace: "default", ...given }, { spec: { hard, scopes } });

export const limitRange = ({ min, max, type = "PersistentVolumeClaim", ...given }) =>
  object(
    "v1",
    "LimitRange",
    { name: "sizes", namespace: "default", ...given },
    { spec: { limits: [{ type, min: min && { storage: min }, max: max && { storage: max } }] } },
  );

export const ephemeral = (given) => ({ ephemeral: { volumeClaimTemplate: { spec: claim(given).spec } } });

/** `mounts` names claims and `volumes` holds other sources. `apart` is the topology key that replicas may not share. */
function podTemplate({ name, mounts = ["data"], volumes = [], image = "app:1", on, apart, hostPort, ...given }) {
  const required = "requiredDuringSchedulingIgnoredDuringExecution";
  const labels = { app: typeof name === "string" ? name : "app" };
  const sources = [...mounts.map((claimName) => ({ persistentVolumeClaim: { claimName } })), ...volumes];
  return {
    metadata: { labels },
    spec: {
      containers: [
        {
          name: "main",
          image,
          volumeMounts: given.mountsVolume && [{ name: given.mountsVolume, mountPath: "/data" }],
          ports: hostPort && [{ containerPort: 80, hostPort }],
        },
      ],
      volumes: sources.map((source, index) => ({ name: `v${index}`, ...source })),
      nodeName: given.nodeName,
      nodeSelector: given.nodeSelector,
      topologySpreadConstraints: given.spread && [
        {
          topologyKey: given.spread,
          maxSkew: 1,
          whenUnsatisfiable: "DoNotSchedule",
          labelSelector: { matchLabels: labels },
        },
      ],
      tolerations: given.tolerates && [{ key: given.tolerates, operator: "Exists" }],
      affinity: (on ?? apart) && {
        nodeAffinity: on && { [required]: { nodeSelectorTerms: [termOf(on)] } },
        podAntiAffinity: apart && { [required]: [{ topologyKey: apart, labelSelector: { matchLabels: labels } }] },
      },
    },
  };
}

const workload =
  (apiVersion, kind, specOf, defaults = {}) =>
  (options = {}) => {
    const given = { name: "app", namespace: "default", ...defaults, ...options };
    const template = podTemplate(given);
    const labels = kind === "Pod" ? template.metadata.labels : given.labels;
    return object(apiVersion, kind, { ...given, labels }, { spec: specOf(template, given) });
  };

const selecting = (template) => ({ selector: { matchLabels: template.metadata.labels }, template });

export const pod = workload("v1", "Pod", (template) => template.spec);

export const deployment = workload("apps/v1", "Deployment", (template, { replicas, recreate, rolling }) => ({
  replicas,
  strategy: recreate ? { type: "Recreate" } : rolling && { type: "RollingUpdate", rollingUpdate: rolling },
  ...selecting(template),
}));

/** `template` holds the options of its one claim template. */
export const statefulSet = workload(
  "apps/v1",
  "StatefulSet",
  (template, given) => {
    const { metadata, spec } = claim(given.template);
    return {
      replicas: given.replicas,
      serviceName: given.service ?? "db",
      podManagementPolicy: given.parallel && "Parallel",
      updateStrategy: given.updates && { type: given.updates },
      ordinals: given.firstOrdinal && { start: given.firstOrdinal },
      persistentVolumeClaimRetentionPolicy: given.retention,
      volumeClaimTemplates: [{ metadata, spec }],
      ...selecting(template),
    };
  },
  { name: "db", mounts: [] },
);

export const daemonSet = workload("apps/v1", "DaemonSet", selecting);

export const replicationController = workload("v1", "ReplicationController", (template, { replicas }) => ({
  replicas,
  template,
}));

export const job = workload("batch/v1", "Job", (template, { parallelism, completions }) => ({
  parallelism,
  completions,
  template,
}));

export const cronJob = workload("batch/v1", "CronJob", (template, { suspend }) => ({
  schedule: "0 3 * * *",
  suspend,
  jobTemplate: { spec: { template } },
}));

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
