// Node pools as each provider's state has them, with the nodes that they make and a database on those.
import { awsOn, bound, node, running } from "./clusters";
import { claim, daemonSet, EBS, statefulSet, ZONE } from "./objects";
import { kept, resource } from "./resources";

export const GROUP = "aws_eks_node_group.workers";
export const GKE_POOL = "google_container_node_pool.workers";
export const GKE = "google_container_cluster.main";
export const AKS_POOL = "azurerm_kubernetes_cluster_node_pool.workers";
export const AKS = "azurerm_kubernetes_cluster.main";

export const SUBNETS = ["a", "b", "c"].map((zone) =>
  kept(resource("aws_subnet", zone, { id: `subnet-${zone}`, availability_zone: zone })),
);

export const nodeGroup = ({
  name = "workers",
  zones = ["a", "b"],
  size = zones.length,
  min = size,
  max = size,
  ...rest
} = {}) =>
  resource("aws_eks_node_group", name, {
    cluster_name: "main",
    node_group_name: name,
    instance_types: ["m5.large"],
    version: "1.33",
    subnet_ids: zones.map((zone) => `subnet-${zone}`),
    scaling_config: [{ desired_size: size, min_size: min, max_size: max }],
    ...rest,
  });

export const gkeCluster = (rest?) =>
  resource("google_container_cluster", "main", {
    name: "main",
    location: "europe-west1",
    node_locations: ["a", "b"],
    remove_default_node_pool: true,
    ...rest,
  });

export const gkePool = ({ name = "workers", config, ...rest } = {}) =>
  resource("google_container_node_pool", name, {
    name,
    cluster: "main",
    node_count: 1,
    node_locations: ["a", "b"],
    version: "1.33",
    node_config: [{ machine_type: "e2-standard-4", ...config }],
    ...rest,
  });

const agentPool = (name, rest) => ({ name, vm_size: "Standard_D4s_v5", node_count: 2, zones: ["1", "2"], ...rest });

export const aksCluster = ({ pool, ...rest } = {}) =>
  resource("azurerm_kubernetes_cluster", "main", {
    name: "main",
    location: "West Europe",
    node_resource_group: "MC_apps_main",
    default_node_pool: [agentPool("system", pool)],
    ...rest,
  });

export const aksPool = (rest?) =>
  resource(
    "azurerm_kubernetes_cluster_node_pool",
    "workers",
    agentPool("workers", { kubernetes_cluster_id: "/x/main", ...rest }),
  );

const nodesBy =
  (key, defaultZones) =>
  (pool = "workers", zones = defaultZones, { labels, ...rest } = {}) =>
    zones.map((zone, index) => node(`${pool}-${index}`, zone, { labels: { [key]: pool, ...labels }, ...rest }));

export const eksNodes = nodesBy("eks.amazonaws.com/nodegroup", ["a", "b"]);
export const gkeNodes = nodesBy("cloud.google.com/gke-nodepool", ["a", "b"]);
export const aksNodes = nodesBy("kubernetes.azure.com/agentpool", ["westeurope-1", "westeurope-2"]);

const inItsZone = ({ labels }) => ({ on: { [ZONE]: labels[ZONE] } });

/** A StatefulSet that no plan holds, with a replica on each node. `volumeOn` gives the options of the volume on a node. */
export function database(nodes, { volumeOn = inItsZone, ...options } = {}) {
  const hosts = nodes.map(([{ metadata }]) => metadata);
  const set = statefulSet({ replicas: hosts.length, template: { class: "gp3" }, ...options });
  return [
    running(set, ...hosts.map(({ name }) => name)),
    hosts.map((host, ordinal) =>
      bound(claim({ name: `data-${set.metadata.name}-${ordinal}`, class: "gp3" }), volumeOn(host)),
    ),
  ];
}

export const withDatabase = (nodes, options?, ...others) => awsOn([nodes, others], database(nodes, options));

/** `database`, whose pods are older than the template of its StatefulSet. `newer` gives the set's options now. */
export function outdatedDatabase(nodes, older, { partition, ...newer }) {
  const [pods, claims] = database(nodes, older);
  const set = statefulSet({ replicas: nodes.length, template: { class: "gp3" }, updates: "OnDelete", ...newer });
  const spec = partition
    ? { ...set.spec, updateStrategy: { type: "RollingUpdate", rollingUpdate: { partition } } }
    : set.spec;
  const ofOlder = (pod) => ({
    ...pod,
    metadata: { ...pod.metadata, labels: { ...pod.metadata.labels, "controller-revision-hash": "older" } },
  });
  return [pods.map(ofOlder), claims, { ...set, spec, status: { updateRevision: "newer" } }];
}

/** The pods of a release of `nfs-server-provisioner`. Without a claim, they keep their files in an `emptyDir`. */
export const nfsServer = (name, nodeNames, claimName?) =>
  running(statefulSet({ name, namespace: "storage" }), ...nodeNames).map((pod) => ({
    ...pod,
    metadata: {
      ...pod.metadata,
      labels: { ...pod.metadata.labels, chart: "nfs-server-provisioner-1.8.0", release: name },
    },
    spec: {
      ...pod.spec,
      volumes: [{ name: "data", ...(claimName ? { persistentVolumeClaim: { claimName } } : { emptyDir: {} }) }],
    },
  }));

/** The options of the volume that such a server makes for a claim. */
export const servedBy = (server, claim, provisioner = `cluster.local/${server}`) => ({
  source: { nfs: { server: "10.0.0.9", path: `/export/pvc-${claim}` } },
  annotations: { "pv.kubernetes.io/provisioned-by": provisioner },
  on: undefined,
});

export const nodePlugin = ({ folder = EBS, ...given } = {}) =>
  daemonSet({
    name: "plugin",
    mounts: [],
    volumes: [`plugins/${folder}/`, "plugins_registry"].map((end) => ({
      hostPath: { path: `/var/lib/kubelet/${end}` },
    })),
    ...given,
  });
