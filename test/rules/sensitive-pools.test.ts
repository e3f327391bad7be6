import { expect, it } from "vitest";
import { deleted, HOSTNAME, kept, replaced, reportOf, resource, sensitive, updated } from "../support";
import { eksNodes, gkeCluster, gkeNodes, gkePool, nodeGroup, withDatabase } from "../support/pools";

const LOCAL = { volumeOn: ({ name }) => ({ source: { local: { path: "/mnt" } }, on: { [HOSTNAME]: name } }) };
const ZONES = ["europe-west1-b", "europe-west1-d"];
const NODES = gkeNodes("workers", ZONES);
const CLUSTER = kept(gkeCluster({ node_locations: ZONES }));
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule);
const inZones = (rest?) => gkePool({ node_locations: ZONES, ...rest });
const leaving = (mark) => [ZONES, ZONES.slice(0, 1)].map((zones) => mark(zones));

it.each([
  ["a pool's list", [CLUSTER, updated(...leaving((zones) => gkePool({ node_locations: sensitive(zones) })))]],
  ["its items", [CLUSTER, updated(...leaving((zones) => gkePool({ node_locations: zones.map(sensitive) })))]],
  [
    "the cluster's list",
    [updated(...leaving((zones) => gkeCluster({ node_locations: sensitive(zones) }))), kept(inZones())],
  ],
])("follows a sensitive zone in %s, and does not print it", (_, plan) => {
  const report = reportOf({ plan, cluster: withDatabase(NODES) });
  expect(errorsOf(report)).toEqual(["volume-stranded"]);
  expect(JSON.stringify(report)).not.toContain(ZONES[1]);
});

it("follows the sensitive zones of subnets, and does not print them", () => {
  const subnets = ZONES.map((zone, index) =>
    kept(resource("aws_subnet", `s${index}`, { id: `subnet-${index}`, availability_zone: sensitive(zone) })),
  );
  const plan = [subnets, replaced(nodeGroup({ zones: ["0"] }), nodeGroup({ zones: ["1"] }))];
  const report = reportOf({ plan, cluster: withDatabase(eksNodes("workers", ZONES.slice(0, 1))) });
  expect(errorsOf(report)).toEqual(["volume-stranded"]);
  for (const zone of ZONES) expect(JSON.stringify(report)).not.toContain(zone);
});

it("follows a sensitive size", () => {
  const plan = [CLUSTER, updated(...[1, 0].map((count) => inZones({ node_count: sensitive(count) })))];
  expect(errorsOf(reportOf({ plan, cluster: withDatabase(NODES, LOCAL) }))).toContain("data-loss");
});

it("follows a sensitive machine type", () => {
  const rulesFor = (mark) => {
    const [before, after] = ["n2-standard-4", "n4-standard-4"].map((type) =>
      inZones({ config: { machine_type: mark(type) } }),
    );
    const labels = { "node.kubernetes.io/instance-type": "n2-standard-4" };
    const cluster = withDatabase(gkeNodes("workers", ZONES, { labels }), { nodeSelector: labels });
    return reportOf({ plan: [CLUSTER, updated(before, after)], cluster });
  };
  expect(errorsOf(rulesFor(sensitive))).toEqual(["volume-stranded"]);
  expect(JSON.stringify(rulesFor(sensitive))).not.toContain("n2-standard-4");
  expect(JSON.stringify(rulesFor(String))).toContain("n2-standard-4");
});

it.each([
  ["pool", [CLUSTER, deleted({ ...inZones({ name: sensitive("ledger") }), name: "db" })], "ledger"],
  [
    "cluster",
    [kept(gkeCluster({ name: sensitive("ledger") })), deleted(inZones({ cluster: sensitive("ledger") }))],
    "workers",
  ],
])("names no node after a sensitive %s", (_, plan, pool) => {
  const nodes = gkeNodes("gke-ledg", ZONES, { labels: { "cloud.google.com/gke-nodepool": pool } });
  const report = reportOf({ plan, cluster: withDatabase(nodes, LOCAL) });
  expect(errorsOf(report)).toContain("data-loss");
  expect(report.findings.flatMap(({ message, notes }) => [message, notes]).join()).not.toContain("ledg");
});

it("says that sensitive labels hide a new machine type", () => {
  const [before, after] = ["n2-standard-4", "n4-standard-4"].map((machine_type) =>
    inZones({ config: { machine_type, labels: { team: sensitive("a") } } }),
  );
  const { notChecked } = reportOf({ plan: [CLUSTER, updated(before, after)], cluster: withDatabase(NODES) });
  expect(notChecked.map(({ message }) => message)).toEqual([expect.stringContaining("new machine type")]);
});
