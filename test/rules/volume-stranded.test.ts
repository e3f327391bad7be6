import { expect, it } from "vitest";
import {
  awsOn,
  bound,
  claim,
  csi,
  daemonSet,
  deleted,
  deployment,
  EFS,
  ephemeral,
  flagged,
  HOSTNAME,
  kept,
  live,
  node,
  placed,
  quiet,
  replaced,
  replacedCreatingFirst,
  reportOf,
  resource,
  running,
  statefulSet,
  unknown,
  updated,
  ZONE,
} from "../support";
import {
  AKS,
  AKS_POOL,
  aksCluster,
  aksNodes,
  aksPool,
  database,
  eksNodes,
  GKE,
  GKE_POOL,
  gkeCluster,
  gkeNodes,
  gkePool,
  GROUP,
  nodeGroup,
  outdatedDatabase,
  SUBNETS,
  withDatabase,
} from "../support/pools";

const NODES = eksNodes();
const CLUSTER = withDatabase(NODES);
const TIER = { tier: "data" };
const LABELLED = withDatabase(eksNodes("workers", ["a", "b"], { labels: TIER }), { nodeSelector: TIER });
const THREE = eksNodes("workers", ["a", "a", "a"]);
const SHARE = { volumeOn: () => ({ on: undefined, source: csi(EFS, "fs-1") }) };

const replacing = (before, after, attribute = "instance_types") =>
  replaced(nodeGroup(before), nodeGroup({ instance_types: ["m6i.large"], ...after }), { replacePaths: [[attribute]] });
const updating = (before, after) => updated(nodeGroup(before), nodeGroup(after));
const taint = (effect) => ({ taint: [{ key: "dedicated", value: "batch", effect }] });
const template = (user_data) => resource("aws_launch_template", "nodes", { id: "lt-1", user_data });
const usingTemplate = (version) => ({ launch_template: [{ id: "lt-1", version }] });
const TAINTING = btoa("/etc/eks/bootstrap.sh main --kubelet-extra-args --register-with-taints=gpu=true:NoSchedule");
const toTaintingTemplate = (version) => ({
  plan: [
    SUBNETS,
    kept(resource("aws_launch_template", "nodes", { id: "lt-1", user_data: TAINTING, latest_version: 3 })),
    updating(usingTemplate("1"), usingTemplate(version)),
  ],
  cluster: CLUSTER,
});
const LEAVES_B = replacing({}, { zones: ["a"] }, "subnet_ids");
const eks = (name) => kept(resource("aws_eks_cluster", name, { name }));
const ofCluster = (cluster_name, rest) => placed(nodeGroup({ cluster_name, ...rest }), { name: cluster_name });

/** The replica with this ordinal is Pending already. */
function withPendingReplica(ordinal, more = [], labels = {}) {
  const [pods, claims] = database(NODES);
  const pending = (pod) => ({
    ...pod,
    metadata: { ...pod.metadata, labels: { ...pod.metadata.labels, ...labels } },
    spec: { ...pod.spec, nodeName: undefined },
    status: { phase: "Pending" },
  });
  return awsOn(NODES, pods.with(ordinal, pending(pods[ordinal])), claims, more);
}

const outdated = (older, newer, nodes = NODES, ...others) =>
  awsOn([nodes, others], outdatedDatabase(nodes, older, newer));
const LOCAL = { volumeOn: ({ name }) => ({ source: { local: { path: "/mnt" } }, on: { [HOSTNAME]: name } }) };
const withSet = (nodes, options?) => withDatabase(nodes, options, statefulSet({ replicas: 2, ...options }));
const EVICTS = updating({}, taint("NO_EXECUTE"));
const TIERED = eksNodes("tiered", ["a", "b"], { labels: TIER });

quiet({
  "a taint that only the StatefulSet's newer template tolerates": {
    plan: [SUBNETS, EVICTS],
    cluster: outdated({}, { tolerates: "dedicated" }),
  },
  "or only the pod, since admission may have added its toleration": {
    plan: [SUBNETS, replacing({}, taint("NO_EXECUTE"))],
    cluster: outdated({ tolerates: "dedicated" }, {}),
  },
  "a newer template that selects the group which comes": {
    plan: [SUBNETS, deleted(nodeGroup()), nodeGroup({ name: "green", labels: TIER })],
    cluster: outdated({}, { nodeSelector: TIER }),
  },
  "a newer template that fits no node, where no pod is evicted": {
    plan: [SUBNETS, updating({}, { labels: { team: "a" } })],
    cluster: outdated({}, { nodeSelector: TIER }),
  },
  "or where a partition keeps the pods from it": {
    plan: [SUBNETS, replacing()],
    cluster: outdated({}, { nodeSelector: TIER, partition: 2 }),
  },
  "a version of the launch template before the one that taints the nodes": toTaintingTemplate("2"),
  "an evicted replica that comes before a Pending one": {
    plan: [SUBNETS, replacing()],
    cluster: withPendingReplica(1),
  },
  "or after it, in a set whose pods start in any order": {
    plan: [SUBNETS, replacing()],
    cluster: withPendingReplica(0, statefulSet({ replicas: 2, parallel: true })),
  },
  "a group that is replaced in its zones": { plan: [SUBNETS, replacing()], cluster: CLUSTER },
  "the same, with subnets that the plan does not hold": { plan: [replacing()], cluster: CLUSTER },
  "a group under a name prefix, created before it is destroyed": {
    plan: [replacedCreatingFirst(nodeGroup({ labels: TIER }), nodeGroup({ labels: TIER, node_group_name: unknown() }))],
    cluster: LABELLED,
  },
  "a new group in the subnets of one that goes": {
    plan: [deleted(nodeGroup()), nodeGroup({ name: "green" })],
    cluster: CLUSTER,
  },
  "a deleted group whose zones another has": {
    plan: [deleted(nodeGroup())],
    cluster: withDatabase(NODES, {}, eksNodes("other")),
  },
  "an upgrade of one node in two subnets": {
    plan: [SUBNETS, updating({ size: 1 }, { size: 1, version: "1.34" })],
    cluster: withDatabase(eksNodes("workers", ["b"])),
  },
  "replicas that repel each other, on as many new nodes": {
    plan: [SUBNETS, replacing({ size: 3 }, { size: 3 })],
    cluster: withDatabase(eksNodes("workers", ["a", "b", "b"]), { apart: HOSTNAME }),
  },
  "replicas that are spread over zones": {
    plan: [SUBNETS, replacing()],
    cluster: withDatabase(NODES, { spread: ZONE }),
  },
  "a share, when the group leaves a zone": { plan: [SUBNETS, LEAVES_B], cluster: withDatabase(NODES, SHARE) },
  "a smaller group with a node in each zone": {
    plan: [SUBNETS, updating({ size: 4 }, { size: 2 })],
    cluster: withDatabase(eksNodes("workers", ["a", "b", "a", "b"])),
  },
  "a label that a controller puts on every node": {
    plan: [SUBNETS, replacing()],
    cluster: withDatabase(eksNodes("workers", ["a", "b"], { labels: { "example.com/fast": "true" } }), {
      nodeSelector: { "example.com/fast": "true" },
    }),
  },
  "a label that unchanged user data sets": {
    plan: [SUBNETS, kept(template("e30=")), replacing(usingTemplate("1"), usingTemplate("1"))],
    cluster: LABELLED,
  },
  "a label that no pod asks for": { plan: [updating({ labels: TIER }, {})], cluster: CLUSTER },
  "a label that goes together with the selector": {
    plan: [
      updating({ labels: TIER }, {}),
      updated(
        statefulSet({ replicas: 2, template: { class: "gp3" }, nodeSelector: TIER }),
        statefulSet({ replicas: 2, template: { class: "gp3" } }),
      ),
    ],
    cluster: LABELLED,
  },
  "a taint that the pods tolerate": {
    plan: [updating({}, taint("NO_EXECUTE"))],
    cluster: withDatabase(NODES, { tolerates: "dedicated" }),
  },
  "a taint that a controller lifts from each new node": {
    plan: [replacing(taint("NO_EXECUTE"), taint("NO_EXECUTE"))],
    cluster: CLUSTER,
  },
  "Cilium's start-up taint on a new group": {
    plan: [
      deleted(nodeGroup()),
      nodeGroup({
        name: "green",
        taint: [{ key: "node.cilium.io/agent-not-ready", value: "true", effect: "NO_EXECUTE" }],
      }),
    ],
    cluster: CLUSTER,
  },
  "a DaemonSet's pod, and a pod's ephemeral volume": {
    plan: [SUBNETS, LEAVES_B],
    cluster: awsOn(
      NODES,
      running(daemonSet({ name: "agent", mounts: ["logs"] }), "workers-1"),
      bound(claim({ name: "logs" }), SHARE.volumeOn()),
      running(deployment({ mounts: [], volumes: [ephemeral()] }), "workers-1"),
      bound(
        claim({ name: "app-6f58c4bc-0-v0" }),
        { on: { [ZONE]: "b" } },
        { ownerReferences: [{ kind: "Pod", name: "app-6f58c4bc-0" }] },
      ),
    ),
  },
  "a group of another cluster in the same plan": {
    plan: [SUBNETS, eks("east"), eks("west"), kept(ofCluster("east")), deleted(ofCluster("west", { zones: ["c"] }))],
    cluster: CLUSTER,
    unchecked: "existing volumes were not seen",
  },
  "new subnets whose zones the plan does not show": {
    plan: [replacing({}, { zones: ["x", "y"] }, "subnet_ids")],
    cluster: CLUSTER,
    unchecked: "does not show the zones",
  },
  "a snapshot without the group's nodes": {
    plan: [deleted(nodeGroup())],
    cluster: withDatabase(eksNodes("other")),
    unchecked: "no node of a pool",
  },
  "GKE: an autoscaled pool that is replaced": {
    plan: [kept(gkeCluster()), replaced(gkePool({ autoscaling: [{ min_node_count: 0 }] }))],
    cluster: withDatabase(gkeNodes()),
  },
  "GKE: fewer nodes in each zone": {
    plan: [updated(gkePool({ node_count: 2 }), gkePool())],
    cluster: withDatabase(gkeNodes("workers", ["a", "a", "b", "b"])),
  },
  "AKS: the default pool rotates to a larger size": {
    plan: [updated(aksCluster(), aksCluster({ pool: { vm_size: "Standard_D8s_v5" } }))],
    cluster: withDatabase(aksNodes("system")),
  },
  "AKS: a pool without zones rotates": {
    plan: [updated(aksPool({ zones: [] }), aksPool({ zones: [], vm_size: "Standard_D8s_v5" }))],
    cluster: withDatabase(aksNodes("workers", ["0", "0"], { labels: { "topology.disk.csi.azure.com/zone": "" } }), {
      volumeOn: () => ({ on: { "topology.disk.csi.azure.com/zone": "" } }),
    }),
  },
});

flagged("volume-stranded", {
  "a group that leaves a zone": {
    plan: [SUBNETS, LEAVES_B],
    cluster: CLUSTER,
    error: GROUP,
    attribute: "subnet_ids",
    says: ["claim `default/data-db-1` will be stranded", `${ZONE}=b`],
  },
  "a deleted group": {
    plan: [deleted(nodeGroup())],
    cluster: withDatabase(NODES, {}, eksNodes("other", ["a"])),
    error: GROUP,
    says: ["is deleted"],
  },
  "the last group": { plan: [deleted(nodeGroup())], cluster: CLUSTER, error: GROUP, says: ["no node is left"] },
  "a group that is fixed at zero": {
    plan: [updating({}, { size: 0 })],
    cluster: CLUSTER,
    error: GROUP,
    attribute: "scaling_config.desired_size",
    says: ["scaled to zero"],
  },
  "a group at zero that may grow": {
    plan: [updating({}, { size: 0, max: 2 })],
    cluster: CLUSTER,
    warning: GROUP,
    says: ["autoscaler"],
  },
  "the same, where nothing autoscales": {
    plan: [updating({}, { size: 0, max: 2 })],
    cluster: CLUSTER,
    options: { autoscaling: false },
    error: GROUP,
  },
  "a zone that Karpenter could serve": {
    plan: [SUBNETS, LEAVES_B],
    cluster: withDatabase(NODES, {}, node("k", "a", { labels: { "karpenter.sh/nodepool": "default" } })),
    warning: GROUP,
    says: ["autoscaler"],
  },
  "one new node for two subnets": {
    plan: [SUBNETS, replacing({ size: 1 }, { size: 1 })],
    cluster: withDatabase(eksNodes("workers", ["b"])),
    warning: GROUP,
    says: ["the cloud picks"],
  },
  "an evicted replica behind one that is Pending": {
    plan: [SUBNETS, replacing()],
    cluster: withPendingReplica(0),
    warning: GROUP,
    says: ["may not come back", "`db-0` is Pending"],
  },
  "a launch template whose user data taints the nodes": {
    ...toTaintingTemplate("3"),
    error: GROUP,
    says: ["does not tolerate `gpu=true:NoSchedule`"],
  },
  "or before one that is Pending with a newer template": {
    plan: [SUBNETS, replacing()],
    cluster: withPendingReplica(1, [], { "controller-revision-hash": "db-new" }),
    warning: GROUP,
    says: ["`db-1` is Pending", "its rollout has not finished"],
  },
  "evicted pods whose newer template fits no node": {
    plan: [SUBNETS, replacing()],
    cluster: outdated({}, { nodeSelector: TIER }),
    warning: GROUP,
    says: ["the pod template of `db` already fits no node"],
  },
  "a label that only the newer template selects": {
    plan: [SUBNETS, replacing({ labels: TIER }, {})],
    cluster: outdated({}, { nodeSelector: TIER }, eksNodes("workers", ["a", "b"], { labels: TIER })),
    error: GROUP,
  },
  "a group that only the newer template of pods on other nodes selects": {
    plan: [SUBNETS, deleted(nodeGroup({ name: "tiered", labels: TIER }))],
    cluster: outdated({}, { nodeSelector: TIER }, NODES, TIERED),
    warning: "aws_eks_node_group.tiered",
    says: ["at the next restart"],
  },
  "a stranded replica, which holds back the later ones": {
    plan: [SUBNETS, LEAVES_B],
    cluster: withSet(eksNodes("workers", ["b", "a"])),
    error: GROUP,
    says: ["later replicas stay down"],
  },
  "a replica whose local volume goes, likewise": {
    plan: [deleted(nodeGroup())],
    cluster: withSet([...eksNodes("workers", ["a"]), ...eksNodes("other", ["a"])], LOCAL),
    warning: GROUP,
    also: ["data-loss"],
    says: ["the later replicas of", "`db-0` will be Pending"],
  },
  "evicted replicas whose place a third, Pending one may take": {
    plan: [SUBNETS, replacing()],
    cluster: withDatabase(
      NODES,
      { apart: ZONE },
      live({ ...running(statefulSet({ apart: ZONE }), undefined, undefined, undefined)[2] }, "Pending"),
    ),
    warning: GROUP,
    says: ["`db-2` is Pending", "repel each other"],
  },
  "an evicted pod whose claim is Lost": {
    plan: [SUBNETS, replacing()],
    cluster: awsOn(NODES, running(deployment(), "workers-0"), live(claim({ class: "gp3", volume: "gone" }), "Lost")),
    warning: GROUP,
    says: ["claim `data` is Lost"],
  },
  "one node for disks in two zones": {
    plan: [SUBNETS, updating({}, { size: 1 })],
    cluster: CLUSTER,
    error: GROUP,
    says: ["loses 1 of its 2 nodes"],
  },
  "fewer subnets, whose zones are not known": {
    plan: [LEAVES_B],
    cluster: CLUSTER,
    warning: GROUP,
    says: ["fewer subnets"],
  },
  "fewer nodes than replicas that repel each other": {
    plan: [SUBNETS, replacing({ zones: ["a"], size: 3 }, { zones: ["a"], size: 2 })],
    cluster: withDatabase(THREE, { apart: HOSTNAME }),
    error: GROUP,
    attribute: "scaling_config.desired_size",
    says: ["anti-affinity"],
  },
  "the same by scaling down": {
    plan: [SUBNETS, updating({ zones: ["a"], size: 3 }, { zones: ["a"], size: 2 })],
    cluster: withDatabase(THREE, { apart: HOSTNAME }),
    error: GROUP,
  },
  "nodes that cannot attach all the disks": {
    plan: [deleted(nodeGroup())],
    cluster: withDatabase(THREE, {}, eksNodes("other", ["a"], { limit: 2 })),
    warning: GROUP,
    says: ["cannot attach any more"],
  },
  "a smaller group that cannot attach all the disks": {
    plan: [updating({ zones: ["a"], size: 3 }, { zones: ["a"], size: 1 })],
    cluster: withDatabase(
      eksNodes("workers", ["a", "a", "a"], { limit: 2, labels: { "node.kubernetes.io/instance-type": "m5.large" } }),
    ),
    warning: GROUP,
    says: ["cannot attach any more"],
  },
  "a workload that names a node which goes": {
    plan: [replacing(), kept(deployment({ nodeName: "workers-0" }))],
    cluster: awsOn(NODES, running(deployment(), "workers-0"), bound(claim({ class: "gp3" }))),
    error: GROUP,
    says: ["workers-0"],
  },
  "a label that goes in place": {
    plan: [updating({ labels: TIER }, {})],
    cluster: LABELLED,
    warning: GROUP,
    attribute: "labels",
    says: ["next restart", "tier=data"],
  },
  "a label that goes with the nodes": {
    plan: [replacing({ labels: TIER })],
    cluster: LABELLED,
    error: GROUP,
    attribute: "labels",
  },
  "a label that was set by hand": {
    plan: [replacing()],
    cluster: LABELLED,
    warning: GROUP,
    says: ["the pool does not set it"],
  },
  "a selector on a name that is generated anew": {
    plan: [
      replacedCreatingFirst(nodeGroup(), nodeGroup({ node_group_name: unknown(), node_group_name_prefix: "workers-" })),
    ],
    cluster: withDatabase(NODES, { nodeSelector: { "eks.amazonaws.com/nodegroup": "workers" } }),
    error: GROUP,
  },
  "a selector on a group's name, which no generated name repeats": {
    plan: [
      ...SUBNETS,
      deleted(nodeGroup()),
      replacedCreatingFirst(
        nodeGroup({ name: "web" }),
        nodeGroup({ name: "web", node_group_name: unknown(), node_group_name_prefix: "web-" }),
      ),
    ],
    cluster: withDatabase(NODES, { nodeSelector: { "eks.amazonaws.com/nodegroup": "workers" } }),
    error: GROUP,
  },
  "a selector on the machine type": {
    plan: [replacing()],
    cluster: withDatabase(NODES, { nodeSelector: { "node.kubernetes.io/instance-type": "m5.large" } }),
    error: GROUP,
    attribute: "instance_types",
  },
  "a NoSchedule taint": {
    plan: [updating({}, taint("NO_SCHEDULE"))],
    cluster: CLUSTER,
    warning: GROUP,
    attribute: "taint",
    says: ["dedicated=batch:NoSchedule"],
  },
  "a NoExecute taint": { plan: [updating({}, taint("NO_EXECUTE"))], cluster: CLUSTER, error: GROUP },
  "a NoSchedule taint with a new launch template version": {
    plan: [
      updated(template(""), template("")),
      updating(usingTemplate("1"), { ...usingTemplate(unknown()), ...taint("NO_SCHEDULE") }),
    ],
    cluster: CLUSTER,
    error: GROUP,
  },
  "a claim that no pod mounts": {
    plan: [SUBNETS, LEAVES_B],
    cluster: awsOn(NODES, bound(claim(), { on: { [ZONE]: "b" } })),
    warning: GROUP,
    says: ["no running pod"],
  },
  "a workload that the plan holds": {
    plan: [SUBNETS, LEAVES_B, kept(statefulSet({ replicas: 2, template: { class: "gp3" } }))],
    cluster: CLUSTER,
    error: GROUP,
    workloads: { db: "stuck" },
  },
  "the one of two clusters that the snapshot's nodes are of": {
    plan: [SUBNETS, eks("east"), eks("west"), deleted(ofCluster("east")), kept(ofCluster("west", { zones: ["c"] }))],
    cluster: CLUSTER,
    error: "aws_eks_node_group.east",
  },
  "one of two clusters that look alike": {
    plan: [eks("east"), eks("west"), deleted(ofCluster("east")), kept(ofCluster("west"))],
    cluster: CLUSTER,
    warning: "aws_eks_node_group.east",
    says: ["the snapshot is of cluster `east`"],
  },
  "GKE: a pool that leaves a zone in place": {
    plan: [updated(gkePool(), gkePool({ node_locations: ["a"] }))],
    cluster: withDatabase(gkeNodes()),
    error: GKE_POOL,
    attribute: "node_locations",
  },
  "GKE: likewise, with the provisioning label that every node has": {
    plan: [kept(gkeCluster()), updated(gkePool(), gkePool({ node_locations: ["a"] }))],
    cluster: withDatabase(
      gkeNodes("workers", ["a", "b"], { labels: { "cloud.google.com/gke-provisioning": "standard" } }),
    ),
    error: GKE_POOL,
  },
  "GKE: likewise, beside a pool that node auto-provisioning made": {
    plan: [updated(gkePool(), gkePool({ node_locations: ["a"] }))],
    cluster: withDatabase(gkeNodes(), {}, gkeNodes("nap-e2-medium-1x2y", ["a"])),
    warning: GKE_POOL,
    says: ["autoscaler"],
  },
  "GKE: a cluster that takes its pools out of a zone": {
    plan: [updated(gkeCluster(), gkeCluster({ node_locations: ["a"] })), kept(gkePool())],
    cluster: withDatabase(gkeNodes()),
    error: GKE,
    attribute: "node_locations",
  },
  "GKE: an inline pool that is scaled to zero": {
    plan: [updated(...[1, 0].map((node_count) => gkeCluster({ node_pool: [gkePool({ node_count }).planned] })))],
    cluster: withDatabase(gkeNodes()),
    error: GKE,
    attribute: "node_pool.node_count",
  },
  "AKS: the default pool rotates out of a zone": {
    plan: [updated(aksCluster(), aksCluster({ pool: { zones: ["1"] } }))],
    cluster: withDatabase(aksNodes("system")),
    error: AKS,
    attribute: "default_node_pool.zones",
  },
  "AKS: a pool whose cluster is elsewhere": {
    plan: [updated(aksPool(), aksPool({ zones: ["1", "3"] }))],
    cluster: withDatabase(aksNodes()),
    error: AKS_POOL,
    says: ["westeurope-2"],
  },
  "AKS: a pool that gives up zones": {
    plan: [updated(aksPool(), aksPool({ zones: [] }))],
    cluster: withDatabase(aksNodes()),
    error: AKS_POOL,
  },
});

it("gives each claim on the nodes its fate, and lists the workload", () => {
  const { changes, findings } = reportOf({ plan: [SUBNETS, LEAVES_B], cluster: CLUSTER });
  expect(Object.fromEntries(changes.map(({ name, fate }) => [name, fate]))).toEqual({
    "data-db-0": "kept",
    "data-db-1": "stranded",
  });
  expect(findings[0].affects.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "PersistentVolumeClaim data-db-1",
    "StatefulSet db",
  ]);
});

it("says once that the volumes were not seen, and only of a change that can disturb them", () => {
  const lines = (...plan) => reportOf({ plan }).notChecked.map(({ message, addresses }) => [message, ...addresses]);
  expect(lines(replacing(), deleted(nodeGroup({ name: "old" })))).toEqual([
    [expect.stringContaining("existing volumes were not seen"), GROUP, "aws_eks_node_group.old"],
  ]);
  expect(lines(updating({}, { size: 3, labels: TIER }), nodeGroup({ name: "new" }))).toEqual([]);
});

it.each([
  [["b", "a"], {}, ["data-db-0", "data-db-1"]],
  [["b", "a"], { parallel: true }, ["data-db-0"]],
  [["a", "b"], {}, ["data-db-1"]],
])("with replicas in %j and the options %j, the loss of zone b affects %j", (zones, options, names) => {
  const [{ affects }] = reportOf({
    plan: [SUBNETS, LEAVES_B],
    cluster: withSet(eksNodes("workers", zones), options),
  }).findings;
  expect(affects.filter(({ kind }) => kind === "PersistentVolumeClaim").map(({ name }) => name)).toEqual(names);
});
