import {
  deleted,
  flagged,
  HOSTNAME,
  kept,
  kubectl,
  manifest,
  node,
  quiet,
  replaced,
  unknown,
  updated,
  ZONE,
} from "../support";
import { eksNodes, GROUP, nodeGroup, SUBNETS, withDatabase } from "../support/pools";

const POOL = "kubectl_manifest.apps";
const NODE_CLASS = "kubectl_manifest.default";
const CATEGORY = "karpenter.k8s.aws/instance-category";

const oneOf = (key, ...values) => ({ key, operator: "In", values });
const poolObject = ({ name = "apps", labels = { tier: "apps" }, disruption, replicas, ...spec } = {}) => ({
  apiVersion: "karpenter.sh/v1",
  kind: "NodePool",
  metadata: { name },
  spec: {
    disruption,
    replicas,
    template: { metadata: { labels }, spec: { requirements: [oneOf(CATEGORY, "c", "m")], ...spec } },
  },
});
const pool = (given?) => kubectl(poolObject(given));
const requiring = (...requirements) => updated(pool(), pool({ requirements }));
const nodeClass = (spec?, name = "default", carrier = kubectl) =>
  carrier({
    apiVersion: "karpenter.k8s.aws/v1",
    kind: "EC2NodeClass",
    metadata: { name },
    spec: { amiSelectorTerms: [{ alias: "al2023@v1" }], securityGroupSelectorTerms: [{ id: "sg-1" }], ...spec },
  });
const NEW_IMAGE = { amiSelectorTerms: [{ alias: "al2023@v2" }] };

const nodes = Object.entries({ a: "c", b: "m" }).map(([zone, category]) =>
  node(`apps-${zone}`, zone, {
    labels: {
      "karpenter.sh/nodepool": "apps",
      "karpenter.sh/capacity-type": "on-demand",
      "karpenter.k8s.aws/ec2nodeclass": "default",
      [CATEGORY]: category,
      tier: "apps",
    },
  }),
);
const selecting = (nodeSelector, on = nodes) => withDatabase(on, { nodeSelector });
const ON_DISKS = selecting({ tier: "apps", "karpenter.sh/capacity-type": "on-demand" });
const ON_NODES = withDatabase(nodes, {
  volumeOn: ({ name }) => ({ source: { local: { path: "/mnt" } }, on: { [HOSTNAME]: name } }),
});
const shielded = ON_NODES.flat(Infinity).map((object) =>
  object.kind === "Pod"
    ? { ...object, metadata: { ...object.metadata, annotations: { "karpenter.sh/do-not-disrupt": "true" } } }
    : object,
);
const BOTH = (certainty) => ({ "data-db-0": certainty, "data-db-1": certainty });

quiet({
  "a new image under cloud disks": {
    plan: [kept(pool()), updated(nodeClass(), nodeClass(NEW_IMAGE))],
    cluster: ON_DISKS,
  },
  "likewise where the plan does not hold the NodePool": {
    plan: [updated(nodeClass(), nodeClass(NEW_IMAGE))],
    cluster: ON_DISKS,
  },
  "a new NodePool and class beside those of the nodes": {
    plan: [pool({ name: "batch" }), nodeClass({}, "large")],
    cluster: ON_NODES,
  },
  "a new resource writes over the NodePool, under cloud disks": { plan: [pool(), nodeClass()], cluster: ON_DISKS },
  "another class's image": {
    plan: [updated(nodeClass({}, "gpu"), nodeClass(NEW_IMAGE, "gpu"))],
    cluster: ON_NODES,
  },
  "requirements that every node still meets": { plan: [requiring(oneOf(CATEGORY, "m", "c", "r"))], cluster: ON_NODES },
  "a setting outside the template": {
    plan: [updated(pool(), pool({ disruption: { consolidateAfter: "1h" } }))],
    cluster: ON_NODES,
  },
  "a default that is spelt out": { plan: [updated(pool(), pool({ expireAfter: "720h" }))], cluster: ON_NODES },
  "a class's default that is left out": {
    plan: [updated(nodeClass({ metadataOptions: { httpTokens: "required" } }), nodeClass())],
    cluster: ON_NODES,
  },
  "a static NodePool that grows": { plan: [updated(pool({ replicas: 2 }), pool({ replicas: 3 }))], cluster: ON_NODES },
  "the same taints in another order": {
    plan: [
      updated(
        pool({ taints: ["a", "b"].map((key) => ({ key, effect: "PreferNoSchedule" })) }),
        pool({ taints: ["b", "a"].map((key) => ({ key, effect: "PreferNoSchedule" })) }),
      ),
    ],
    cluster: ON_NODES,
  },
  "a NodePool that another takes over from": { plan: [deleted(pool()), pool({ name: "next" })], cluster: ON_DISKS },
  "a NodePool that a node group takes over from": {
    plan: [...SUBNETS, deleted(pool()), nodeGroup({ labels: { tier: "apps" } })],
    cluster: selecting({ tier: "apps" }),
  },
  "a node group that a NodePool takes over from": {
    plan: [...SUBNETS, deleted(nodeGroup()), pool()],
    cluster: selecting({ tier: "apps" }, eksNodes("workers", ["a", "b"], { labels: { tier: "apps" } })),
  },
  "a deleted class, which waits for its nodes": { plan: [deleted(nodeClass())], cluster: ON_NODES },
  "from the plan alone, the volumes are not seen": {
    plan: [deleted(pool())],
    unchecked: /existing volumes were not seen/,
  },
});

flagged("data-loss", {
  "a deleted NodePool": { plan: [deleted(pool())], cluster: ON_NODES, error: POOL, lost: BOTH("certain") },
  "a replaced one": { plan: [replaced(pool())], cluster: ON_NODES, error: POOL, lost: BOTH("certain") },
  "a requirement that one node no longer meets": {
    plan: [requiring(oneOf(CATEGORY, "c"))],
    cluster: ON_NODES,
    error: POOL,
    says: ["makes Karpenter replace 1 node of node pool `apps`"],
    lost: { "data-db-1": "certain" },
  },
  "any other change of the template": {
    plan: [updated(manifest(poolObject()), manifest(poolObject({ expireAfter: "24h" })))],
    cluster: ON_NODES,
    error: "kubernetes_manifest.apps",
    attribute: "manifest.spec.template.spec.expireAfter",
    lost: BOTH("certain"),
  },
  "a new image": {
    plan: [updated(nodeClass(), nodeClass(NEW_IMAGE))],
    cluster: ON_NODES,
    error: NODE_CLASS,
    lost: BOTH("certain"),
  },
  "a setting that goes back to its default": {
    plan: [updated(nodeClass({ metadataOptions: { httpPutResponseHopLimit: 2 } }), nodeClass())],
    cluster: ON_NODES,
    error: NODE_CLASS,
  },
  "a static NodePool that is scaled to zero": {
    plan: [updated(pool({ replicas: 2 }), pool({ replicas: 0 }))],
    cluster: ON_NODES,
    error: POOL,
    lost: BOTH("certain"),
  },
  "one that only shrinks": {
    plan: [updated(pool({ replicas: 2 }), pool({ replicas: 1 }))],
    cluster: ON_NODES,
    warning: POOL,
    lost: BOTH("possible"),
  },
  "a class's field that only apply knows": {
    plan: [updated(nodeClass({ role: "a" }, "default", manifest), nodeClass({ role: unknown() }, "default", manifest))],
    cluster: ON_NODES,
    warning: "kubernetes_manifest.default",
    says: ["`role`, which is unknown until apply"],
    lost: BOTH("possible"),
  },
  "likewise a NodePool's": {
    plan: [updated(manifest(poolObject()), manifest(poolObject({ expireAfter: unknown() })))],
    cluster: ON_NODES,
    warning: "kubernetes_manifest.apps",
    lost: BOTH("possible"),
  },
  "an image that is pinned, perhaps to the one that the nodes run": {
    plan: [updated(nodeClass({ amiSelectorTerms: [{ alias: "al2023@latest" }] }), nodeClass())],
    cluster: ON_NODES,
    warning: NODE_CLASS,
    lost: BOTH("possible"),
  },
  "a new resource writes over the NodePool that the nodes are of": {
    plan: [pool()],
    cluster: ON_NODES,
    warning: POOL,
    says: ["import"],
    lost: BOTH("possible"),
  },
  "with requirements that they do not meet": {
    plan: [pool({ requirements: [oneOf(CATEGORY, "r")] })],
    cluster: ON_NODES,
    warning: POOL,
    lost: BOTH("possible"),
  },
  "or over their node class": { plan: [nodeClass()], cluster: ON_NODES, warning: NODE_CLASS, lost: BOTH("possible") },
  "an image that is pinned to another family's": {
    plan: [updated(nodeClass({ amiSelectorTerms: [{ alias: "al2@latest" }] }), nodeClass())],
    cluster: ON_NODES,
    error: NODE_CLASS,
  },
  "a selector, which may find the same": {
    plan: [updated(nodeClass(), nodeClass({ securityGroupSelectorTerms: [{ name: "nodes" }] }))],
    cluster: ON_NODES,
    warning: NODE_CLASS,
    lost: BOTH("possible"),
  },
  "drift that a budget holds back": {
    plan: [kept(pool({ disruption: { budgets: [{ nodes: "0" }] } })), updated(nodeClass(), nodeClass(NEW_IMAGE))],
    cluster: ON_NODES,
    warning: NODE_CLASS,
    says: ["budget"],
  },
  "or the pods do": {
    plan: [updated(nodeClass(), nodeClass(NEW_IMAGE))],
    cluster: shielded,
    warning: NODE_CLASS,
    says: ["do-not-disrupt"],
  },
});

flagged("volume-stranded", {
  "a NodePool leaves a zone": {
    plan: [requiring(oneOf(ZONE, "a"))],
    cluster: ON_DISKS,
    warning: POOL,
    fates: { "data-db-1": "unknown" },
  },
  "a new resource writes over it, without that zone": {
    plan: [pool({ requirements: [oneOf(ZONE, "a")] })],
    cluster: ON_DISKS,
    warning: POOL,
  },
  "it goes over to spot machines": {
    plan: [requiring(oneOf("karpenter.sh/capacity-type", "spot"))],
    cluster: ON_DISKS,
    warning: POOL,
  },
  "it drops a label": { plan: [updated(pool(), pool({ labels: {} }))], cluster: ON_DISKS, warning: POOL },
  "it gets a taint": {
    plan: [updated(pool(), pool({ taints: [{ key: "gpu", effect: "NoSchedule" }] }))],
    cluster: ON_DISKS,
    warning: POOL,
  },
  "a node group has none of Karpenter's labels": {
    plan: [...SUBNETS, deleted(pool()), nodeGroup()],
    cluster: selecting({ [CATEGORY]: "c" }, nodes.slice(0, 1)),
    warning: POOL,
  },
  "and Karpenter's nodes are in no node group": {
    plan: [...SUBNETS, deleted(nodeGroup()), pool()],
    cluster: selecting({ "eks.amazonaws.com/nodegroup": "workers" }, eksNodes()),
    error: GROUP,
  },
});
