import {
  csi,
  deleted,
  flagged,
  HOSTNAME,
  kept,
  quiet,
  replaced,
  resource,
  RWX,
  sensitive,
  storageClass,
  unknown,
  updated,
} from "../support";
import {
  AKS,
  aksCluster,
  aksNodes,
  aksPool,
  AKS_POOL,
  eksNodes,
  GKE,
  GKE_POOL,
  gkeCluster,
  gkeNodes,
  gkePool,
  GROUP,
  nodeGroup,
  withDatabase,
} from "../support/pools";

const LONGHORN = "driver.longhorn.io";
const pinned = (source) => ({ volumeOn: ({ name }) => ({ source, reclaim: "Retain", on: { [HOSTNAME]: name } }) });
const anywhere = (source, rest?) => ({ volumeOn: () => ({ source, on: undefined, ...rest }) });
const LOCAL = pinned({ local: { path: "/mnt" } });
const REPLICATED = anywhere(csi(LONGHORN, "v"));
const longhornNodes = (pool, count) => eksNodes(pool, Array(count).fill("a"), { drivers: { [LONGHORN]: null } });
const ON_EKS = withDatabase(eksNodes(), LOCAL);
const BOTH = (certainty) => ({ "data-db-0": certainty, "data-db-1": certainty });
const upgrading = (rest) => updated(nodeGroup(), nodeGroup(rest));
const networking = (...profiles) => updated(...profiles.map((profile) => aksCluster({ network_profile: [profile] })));
const withTemplate = (version) => nodeGroup({ launch_template: [{ id: "lt-1", version }] });
const azureDisk = (group, reclaim) =>
  anywhere(csi("disk.csi.azure.com", `/subscriptions/0/resourceGroups/${group}/providers/Microsoft.Compute/disks/d`), {
    reclaim,
  });
const withDefaultPool = (machine_type) =>
  gkeCluster({
    remove_default_node_pool: false,
    node_config: [{ machine_type }],
    node_pool: [gkePool({ name: "default-pool" }).planned],
  });
const kubeletConfig = (before, after?) =>
  updated(
    gkePool({ config: { kubelet_config: [before] } }),
    gkePool({ config: { kubelet_config: after ? [after] : [] } }),
  );
const versioned = aksPool({ id: "/x/main/agentPools/workers", orchestrator_version: "1.33.2" });
const azApi = (orchestratorVersion, pool = "workers") =>
  resource("azapi_update_resource", "version", {
    resource_id: `/x/main/agentPools/${pool}`,
    body: { properties: { orchestratorVersion } },
  });

quiet({
  "AKS: a patch version that gives way to its minor version": {
    plan: [updated(aksPool({ orchestrator_version: "1.33.2" }), aksPool({ orchestrator_version: "1.33" }))],
    cluster: withDatabase(aksNodes(), LOCAL),
  },
  "local volumes under a group that grows, or gets a label": {
    plan: [upgrading({ size: 3, labels: { a: "b" } })],
    cluster: ON_EKS,
  },
  "a sensitive taint, which is not checked": {
    plan: [upgrading({ taint: [{ key: "team", value: sensitive("x"), effect: "NO_EXECUTE" }] })],
    cluster: ON_EKS,
    unchecked: /taints are sensitive/,
  },
  "local volumes on another group": {
    plan: [replaced(nodeGroup({ name: "web" }))],
    cluster: withDatabase(eksNodes(), LOCAL, eksNodes("web")),
  },
  "Longhorn under a rolling upgrade": {
    plan: [upgrading({ version: "1.34" })],
    cluster: withDatabase(longhornNodes("workers", 2), REPLICATED),
  },
  "Longhorn, when fewer nodes go than a volume has replicas": {
    plan: [deleted(nodeGroup())],
    cluster: withDatabase(longhornNodes("workers", 2), REPLICATED, longhornNodes("other", 3)),
  },
  "GKE: new Kubernetes labels, and Google's own resource labels": {
    plan: [
      updated(
        gkePool({ config: { resource_labels: { "goog-gke-node": "x" } } }),
        gkePool({ config: { labels: { a: "b" } } }),
      ),
    ],
    cluster: withDatabase(gkeNodes(), LOCAL),
  },
  "GKE: an older provider drops the kubelet's block, which holds only what GKE filled in": {
    plan: [kubeletConfig({ insecure_kubelet_readonly_port_enabled: "TRUE", cpu_manager_policy: "" })],
    cluster: withDatabase(gkeNodes(), LOCAL),
  },
  "GKE: a network policy that stays off": {
    plan: [updated(gkeCluster(), gkeCluster({ network_policy: [{ enabled: false }] })), kept(gkePool())],
    cluster: withDatabase(gkeNodes(), LOCAL),
  },
  "AKS: AzAPI sets the version that the pool has": {
    plan: [kept(versioned), azApi("1.33")],
    cluster: withDatabase(aksNodes(), LOCAL),
  },
  "AKS: AzAPI upgrades another pool": {
    plan: [kept(versioned), azApi("1.34", "web")],
    cluster: withDatabase(aksNodes(), LOCAL),
  },
  "AKS: a new version of the control plane alone": {
    plan: [updated(aksCluster({ kubernetes_version: "1.33" }), aksCluster({ kubernetes_version: "1.34" }))],
    cluster: withDatabase(aksNodes("system"), LOCAL),
  },
  "AKS: network defaults that the provider fills in": {
    plan: [networking({}, { network_data_plane: "azure", network_policy: unknown() })],
    cluster: withDatabase(aksNodes("system"), LOCAL),
  },
  "AKS: a retained disk outside the node resource group": {
    plan: [replaced(aksCluster())],
    cluster: withDatabase(aksNodes("system"), azureDisk("disks", "Retain")),
  },
});

flagged("data-loss", {
  "local volumes under a replaced group": {
    plan: [replaced(nodeGroup(), nodeGroup({ disk_size: 50 }), { replacePaths: [["disk_size"]] })],
    cluster: ON_EKS,
    error: GROUP,
    attribute: "disk_size",
    lost: BOTH("certain"),
  },
  "GKE: another setting of the kubelet": {
    plan: [kubeletConfig({ cpu_manager_policy: "none" }, { cpu_manager_policy: "static" })],
    cluster: withDatabase(gkeNodes(), LOCAL),
    error: GKE_POOL,
    lost: BOTH("certain"),
  },
  "GKE: the kubelet's settings are dropped, which GKE may refuse": {
    plan: [kubeletConfig({ cpu_manager_policy: "static" })],
    cluster: withDatabase(gkeNodes(), LOCAL),
    warning: GKE_POOL,
    lost: BOTH("possible"),
  },
  "GKE: a network policy for the whole cluster": {
    plan: [updated(gkeCluster(), gkeCluster({ network_policy: [{ enabled: true }] })), kept(gkePool())],
    cluster: withDatabase(gkeNodes(), LOCAL),
    error: GKE,
    attribute: "network_policy.enabled",
    lost: BOTH("certain"),
  },
  "AKS: an upgrade through AzAPI": {
    plan: [kept(versioned), replaced(azApi("1.33"), azApi("1.34"))],
    cluster: withDatabase(aksNodes(), LOCAL),
    error: "azapi_update_resource.version",
    lost: BOTH("certain"),
  },
  "AKS: likewise of the default pool": {
    plan: [kept(aksCluster({ id: "/x/main", pool: { orchestrator_version: "1.33" } })), azApi("1.34", "system")],
    cluster: withDatabase(aksNodes("system"), LOCAL),
    error: "azapi_update_resource.version",
    lost: BOTH("certain"),
  },
  "a sensitive version, of a group with a sensitive name": {
    plan: [
      updated(
        ...["1", "2"].map((version) =>
          nodeGroup({ node_group_name: sensitive("workers"), release_version: sensitive(version) }),
        ),
      ),
    ],
    cluster: ON_EKS,
    error: GROUP,
    says: ["node pool `aws_eks_node_group.(sensitive)`"],
    lost: BOTH("certain"),
  },
  "a new version": {
    plan: [upgrading({ version: "1.34" })],
    cluster: ON_EKS,
    error: GROUP,
    attribute: "version",
    says: ["recreates every node"],
  },
  "a release that only apply knows": {
    plan: [updated(nodeGroup({ release_version: "1" }), nodeGroup({ release_version: unknown() }))],
    cluster: ON_EKS,
    warning: GROUP,
    says: ["unknown until apply"],
  },
  "a new launch template version": {
    plan: [updated(withTemplate("1"), withTemplate("2"))],
    cluster: ON_EKS,
    error: GROUP,
    attribute: "launch_template.version",
  },
  "`$Latest` of a template that stays as it is": {
    plan: [
      kept(resource("aws_launch_template", "nodes", { id: "lt-1" })),
      updated(withTemplate("1"), withTemplate("$Latest")),
    ],
    cluster: ON_EKS,
    warning: GROUP,
  },
  "a smaller group": { plan: [upgrading({ size: 1 })], cluster: ON_EKS, warning: GROUP, lost: BOTH("possible") },
  "LVM volumes": {
    plan: [replaced(nodeGroup())],
    cluster: withDatabase(eksNodes(), pinned(csi("topolvm.io", "v"))),
    error: GROUP,
  },
  "a host path that is on the pod's node": {
    plan: [replaced(nodeGroup())],
    cluster: withDatabase(eksNodes(), anywhere({ hostPath: { path: "/d" } }), eksNodes("other")),
    error: GROUP,
  },
  "a host path that may be a share": {
    plan: [replaced(nodeGroup())],
    cluster: withDatabase(eksNodes(), anywhere({ hostPath: { path: "/d" } }, { modes: [RWX] })),
    warning: GROUP,
  },
  "every Longhorn node at once": {
    plan: [replaced(nodeGroup())],
    cluster: withDatabase(longhornNodes("workers", 2), REPLICATED),
    error: GROUP,
    says: ["no replica"],
  },
  "as many Longhorn nodes as a volume has replicas": {
    plan: [deleted(nodeGroup())],
    cluster: withDatabase(longhornNodes("workers", 3), REPLICATED, longhornNodes("other", 3)),
    warning: GROUP,
    says: ["3 of the 6 nodes"],
  },
  "Longhorn with one replica under a rolling upgrade": {
    plan: [upgrading({ version: "1.34" })],
    cluster: withDatabase(
      longhornNodes("workers", 2),
      anywhere(csi(LONGHORN, "v"), { class: "single" }),
      storageClass({ name: "single", provisioner: LONGHORN, parameters: { numberOfReplicas: "1" } }),
    ),
    warning: GROUP,
    says: ["only replica"],
  },
  "GKE: a new machine type": {
    plan: [updated(gkePool(), gkePool({ config: { machine_type: "e2-standard-8" } }))],
    cluster: withDatabase(gkeNodes(), LOCAL),
    error: GKE_POOL,
    attribute: "node_config.machine_type",
  },
  "GKE: the default pool, changed through the cluster's `node_config`": {
    plan: [updated(withDefaultPool("e2-standard-4"), withDefaultPool("e2-standard-8"))],
    cluster: withDatabase(gkeNodes("default-pool"), LOCAL),
    error: GKE,
    attribute: "node_config.machine_type",
  },
  "GKE: a cluster with retained local volumes": {
    plan: [replaced(gkeCluster())],
    cluster: withDatabase(gkeNodes(), LOCAL),
    error: GKE,
    lost: BOTH("certain"),
  },
  "GKE: a cluster, whose disks stay": {
    plan: [replaced(gkeCluster())],
    cluster: withDatabase(gkeNodes()),
    error: GKE,
    says: ["stay in the cloud"],
  },
  "GKE: a configuration for containerd": {
    plan: [updated(gkePool(), gkePool({ config: { containerd_config: [{ writable_cgroups: [{ enabled: true }] }] } }))],
    cluster: withDatabase(gkeNodes(), LOCAL),
    error: GKE_POOL,
  },
  "AKS: a patch that the nodes may run already": {
    plan: [updated(aksPool({ orchestrator_version: "1.33" }), aksPool({ orchestrator_version: "1.33.2" }))],
    cluster: withDatabase(aksNodes(), LOCAL),
    warning: AKS_POOL,
  },
  "AKS: nodes that are deallocated, and keep their OS disks": {
    plan: [updated(...[2, 0].map((node_count) => aksPool({ scale_down_mode: "Deallocate", node_count })))],
    cluster: withDatabase(aksNodes(), LOCAL),
    warning: AKS_POOL,
    says: ["keeps its OS disk"],
  },
  ...Object.fromEntries(
    Object.entries({ network_plugin_mode: "overlay", network_data_plane: "cilium", network_policy: "calico" }).map(
      ([setting, value]) => [
        `AKS: a new ${setting}, which reimages every pool`,
        {
          plan: [networking({}, { [setting]: value }), kept(aksPool())],
          cluster: withDatabase(aksNodes(), LOCAL),
          error: AKS,
          attribute: `network_profile.${setting}`,
          lost: BOTH("certain"),
        },
      ],
    ),
  ),
  "AKS: a new proxy": {
    plan: [updated(aksCluster(), aksCluster({ http_proxy_config: [{ https_proxy: "http://proxy" }] }))],
    cluster: withDatabase(aksNodes("system"), LOCAL),
    warning: AKS,
  },
  "AKS: an upgrade of a pool": {
    plan: [updated(aksPool({ orchestrator_version: "1.33" }), aksPool({ orchestrator_version: "1.34" }))],
    cluster: withDatabase(aksNodes(), LOCAL),
    error: AKS_POOL,
  },
  "AKS: a cluster, with retained disks in its node resource group": {
    plan: [replaced(aksCluster())],
    cluster: withDatabase(aksNodes("system"), azureDisk("mc_apps_main", "Retain")),
    error: AKS,
    says: ["whatever their reclaim policy"],
    lost: BOTH("certain"),
  },
  "AKS: a cluster, from the plan alone": {
    plan: [replaced(aksCluster())],
    warning: AKS,
    says: ["whatever their reclaim policy"],
  },
  "one of two clusters, from the plan alone": { plan: [replaced(aksCluster()), kept(gkeCluster())], warning: AKS },
});
