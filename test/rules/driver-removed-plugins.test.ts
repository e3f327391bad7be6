import { charted, RELEASE } from "../helm/charts";
import {
  csiDriver,
  deleted,
  EBS,
  flagged,
  helm,
  kept,
  manifest,
  quiet,
  replaced,
  resource,
  sensitive,
  unknown,
  updated,
} from "../support";
import { eksNodes, GROUP, nodeGroup, nodePlugin, SUBNETS, withDatabase } from "../support/pools";

const ADD_ON = "aws_eks_addon.ebs";
const TAINT = "dedicated";
const TAINTED = { taint: [{ key: TAINT, effect: "NO_SCHEDULE" }] };
const TOLERANT = { tolerates: TAINT };
const LINUX = { "kubernetes.io/os": "linux" };
const nodes = (labels?, rest?) => eksNodes("workers", ["a", "b"], { labels: { ...LINUX, ...labels }, ...rest });
const ON_TAINTED = withDatabase(nodes({}, { taint: TAINT }), TOLERANT);
const ON_PLAIN = withDatabase(nodes(), TOLERANT);
const LABELLED = { labels: { storage: "ebs" } };
const ON_LABELLED = withDatabase(nodes(LABELLED.labels));
const group = (before, after) => [SUBNETS, updated(nodeGroup(before), nodeGroup(after))];
const ROLL = group(TAINTED, { ...TAINTED, version: "1.34" });

const upgrade = (before, after, ...plan) => ({
  plan: [updated(helm(undefined, { wait: false }), helm(undefined, { wait: false, values: ["a: 1"] })), ...plan],
  options: charted(...[before, after].map((given) => [csiDriver(EBS), nodePlugin(given)])),
});
const addOn = (node?, name = "ebs", wrap = (text) => text, additionalDaemonSets?) =>
  resource("aws_eks_addon", name, {
    cluster_name: "main",
    addon_name: "aws-ebs-csi-driver",
    configuration_values: wrap(JSON.stringify({ node, additionalDaemonSets })),
  });
const POOL = "eks.amazonaws.com/nodegroup";
const withOwnDaemonSet = (node, wrap?) => addOn(node, "ebs", wrap, { ledger: { nodeSelector: { [POOL]: "workers" } } });
const ELSEWHERE = { matchExpressions: [{ key: POOL, operator: "NotIn", values: ["workers"] }] };
const CHOOSY = { tolerateAllTaints: false };
const STRANDED = { fates: { "data-db-0": "stranded", "data-db-1": "stranded" } };

quiet({
  "a selector for a label that the same plan adds": {
    ...upgrade({}, { nodeSelector: LABELLED.labels }, group({}, LABELLED)),
    cluster: ON_PLAIN,
  },
  "likewise of an add-on, on nodes that are made anew": {
    plan: [updated(addOn(), addOn({ nodeSelector: LABELLED.labels })), group({}, { ...LABELLED, version: "1.34" })],
    cluster: ON_PLAIN,
  },
  "new nodes whose taint the plugin tolerates": { ...upgrade(TOLERANT, TOLERANT, ROLL), cluster: ON_TAINTED },
  "an add-on on its defaults": { plan: [kept(addOn()), ROLL], cluster: ON_TAINTED },
  "one that tolerates just this taint": {
    plan: [updated(addOn(), addOn({ ...CHOOSY, tolerations: [{ key: TAINT, operator: "Exists" }] })), ROLL],
    cluster: ON_TAINTED,
  },
  "a new `NoSchedule` taint, which leaves the plugin's pod where it is": {
    plan: [kept(addOn(CHOOSY)), group({}, TAINTED)],
    cluster: ON_PLAIN,
  },
  "a new pool without the plugin, which the pods do not tolerate": {
    plan: [kept(addOn(CHOOSY)), group({}, { version: "1.34" }), nodeGroup({ name: "gpu", ...TAINTED })],
    cluster: withDatabase(nodes()),
  },
  "a pool that gets a DaemonSet of its own": {
    plan: [updated(addOn(), withOwnDaemonSet({ nodeSelector: { [POOL]: "web" } })), ROLL],
    cluster: ON_TAINTED,
  },
  "an add-on that is replaced at its address": { plan: [replaced(addOn())], cluster: ON_PLAIN },
  "settings that only apply knows": {
    plan: [updated(addOn(), addOn({}, "ebs", unknown))],
    cluster: ON_TAINTED,
    unchecked: "new settings cannot be read",
  },
  "from the plan alone": { plan: [updated(addOn(), addOn(CHOOSY))], unchecked: "existing volumes were not seen" },
});

flagged("driver-removed", {
  "a plugin leaves a pool whose nodes are made anew": {
    ...upgrade(TOLERANT, {}, ROLL),
    cluster: ON_TAINTED,
    error: RELEASE,
    says: ["where the evicted pods go"],
    ...STRANDED,
  },
  "an add-on's settings leave out a tainted pool": {
    plan: [updated(addOn(), addOn(CHOOSY))],
    cluster: ON_TAINTED,
    warning: ADD_ON,
    attribute: "configuration_values",
    ...STRANDED,
  },
  "a pool's own DaemonSet inherits the affinity that leaves the pool out": {
    plan: [
      updated(
        addOn(),
        withOwnDaemonSet({
          affinity: {
            nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [ELSEWHERE] } },
          },
        }),
      ),
    ],
    cluster: ON_PLAIN,
    warning: ADD_ON,
  },
  "a pool loses its own DaemonSet, whose name is sensitive": {
    plan: [
      updated(
        withOwnDaemonSet({ nodeSelector: { [POOL]: "web" } }, sensitive),
        addOn({ nodeSelector: { [POOL]: "web" } }),
      ),
    ],
    cluster: ON_PLAIN,
    warning: ADD_ON,
    says: ["`ebs-csi-node-…`"],
  },
  "the add-on no longer runs on Linux": {
    plan: [updated(addOn(), addOn({ enableLinux: false })), ROLL],
    cluster: ON_TAINTED,
    error: ADD_ON,
  },
  "sensitive settings leave out a pool whose nodes are made anew": {
    plan: [updated(addOn(), addOn(CHOOSY, "ebs", sensitive)), ROLL],
    cluster: ON_TAINTED,
    error: ADD_ON,
  },
  "the new nodes have a taint that the plugin never tolerated": {
    plan: [kept(addOn(CHOOSY)), group({}, { ...TAINTED, version: "1.34" })],
    cluster: ON_PLAIN,
    error: GROUP,
    ...STRANDED,
  },
  "the pods could also go to a pool that has it": {
    plan: [kept(addOn(CHOOSY)), group({}, { version: "1.34" }), nodeGroup({ name: "gpu", ...TAINTED })],
    cluster: ON_PLAIN,
    warning: GROUP,
  },
  "the nodes lose the label that it selects": {
    plan: [kept(manifest(nodePlugin({ nodeSelector: LABELLED.labels }))), group(LABELLED, {})],
    cluster: ON_LABELLED,
    warning: GROUP,
    attribute: "labels",
  },
  "that label was set by hand, and may be again": {
    plan: [kept(addOn({ nodeSelector: LABELLED.labels })), group({}, { version: "1.34" })],
    cluster: ON_LABELLED,
    warning: GROUP,
  },
  "an add-on at a new address": {
    plan: [deleted(addOn()), addOn(undefined, "driver")],
    cluster: ON_PLAIN,
    warning: ADD_ON,
    says: ["`moved` block to `aws_eks_addon.driver`"],
  },
});
