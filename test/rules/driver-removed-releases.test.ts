import { ADOPTABLE, charted, RELEASE } from "../helm/charts";
import { csiDriver, daemonSet, deleted, EBS, flagged, helm, kept, live, quiet, resource, updated } from "../support";
import { eksNodes, nodePlugin, withDatabase } from "../support/pools";

const OTHER = "second.csi.example.com";
const ZONE = "topology.kubernetes.io/zone";
const CLUSTER = withDatabase(eksNodes());
const chart = (settings?) => helm(undefined, { chart: "aws-ebs-csi-driver", ...settings });
const addOn = resource("aws_eks_addon", "ebs", { cluster_name: "main", addon_name: "aws-ebs-csi-driver" });
const ownedBy = (release, driver) =>
  live(csiDriver(driver), undefined, {
    ...ADOPTABLE,
    annotations: { ...ADOPTABLE.annotations, "meta.helm.sh/release-name": release },
  });
const inZone = (zone, name = "plugin") => nodePlugin({ name, nodeSelector: { [ZONE]: zone } });
const DRIVER = csiDriver(EBS);
const upgrade = (after, before = [DRIVER, nodePlugin()]) => ({
  plan: [updated(chart({ wait: false }), chart({ wait: false, values: ["a: 1"] }))],
  options: charted(before, after),
  cluster: [CLUSTER, ownedBy("chart", EBS)],
});

quiet({
  "a second release, rendered with a driver of its own": {
    plan: [deleted(chart())],
    options: charted([csiDriver(OTHER), nodePlugin({ folder: "socket" })]),
    cluster: [CLUSTER, ownedBy("chart", OTHER)],
  },
  "a second release, whose driver only the snapshot shows": {
    plan: [deleted(chart())],
    cluster: [CLUSTER, ownedBy("chart", OTHER)],
  },
  "a release of the chart, while another has the driver": {
    plan: [deleted(chart())],
    cluster: [CLUSTER, ownedBy("first", EBS)],
  },
  "a new image of the node plugin": upgrade([DRIVER, nodePlugin({ image: "app:2" })]),
  "a node plugin that is renamed": upgrade([DRIVER, nodePlugin({ name: "agent" })]),
  "a node plugin that is split in two": upgrade([DRIVER, inZone("a"), inZone("b", "second")]),
  "another selector, from the plan alone": {
    ...upgrade([DRIVER, inZone("a")]),
    cluster: undefined,
    workloads: { plugin: "unknown" },
    unchecked: "existing volumes were not seen",
  },
  "another DaemonSet that goes": upgrade([DRIVER, nodePlugin()], [DRIVER, nodePlugin(), daemonSet({ mounts: [] })]),
  "a node plugin that ran on no node": upgrade([DRIVER, nodePlugin()], [DRIVER, nodePlugin(), inZone("z", "idle")]),
});

flagged("driver-removed", {
  "an add-on, beside a release with another driver": {
    plan: [deleted(addOn), kept(chart())],
    cluster: [CLUSTER, ownedBy("chart", OTHER)],
    warning: "aws_eks_addon.ebs",
  },
  "an upgrade that renames the driver": {
    ...upgrade([csiDriver(OTHER), nodePlugin({ folder: OTHER })]),
    warning: RELEASE,
  },
  "an upgrade that deletes the CSIDriver": { ...upgrade([nodePlugin()]), warning: RELEASE },
  "an upgrade that deletes the node plugin": { ...upgrade([DRIVER]), warning: RELEASE, says: ["node plugin"] },
  "a node plugin whose folder has another name": {
    ...upgrade([DRIVER], [DRIVER, nodePlugin({ folder: "socket" })]),
    warning: RELEASE,
  },
  "a node plugin that leaves a node": { ...upgrade([DRIVER, inZone("a")]), warning: RELEASE, says: ["from node"] },
});
