import { expect, it } from "vitest";
import {
  awsOn,
  bound,
  claim,
  deployment,
  flagged,
  HOSTNAME,
  live,
  quiet,
  reportOf,
  running,
  storageClass,
  updated,
} from "../support";
import { eksNodes, GROUP, nfsServer, nodeGroup, servedBy, SUBNETS } from "../support/pools";

const changing = (rest) => [SUBNETS, updated(nodeGroup(), nodeGroup(rest))];
const UPGRADE = changing({ version: "1.34" });
const classOf = (name, provisioner = `cluster.local/${name}`) => storageClass({ name, provisioner, immediate: true });

/** The server of a release that names its provisioner, with the class that its chart makes. */
const withOwnProvisioner = (release, node) => [
  nfsServer(release, [node]),
  live(classOf(release, `example.com/${release}`), undefined, {
    labels: { chart: "nfs-server-provisioner-1.8.0" },
    annotations: { "meta.helm.sh/release-name": release, "meta.helm.sh/release-namespace": "storage" },
  }),
];
const twoServers = (...nodes) =>
  withShare(
    [withOwnProvisioner("scratch", nodes[0]), withOwnProvisioner("nfs", nodes[1])],
    servedBy("nfs", "uploads", "example.com/nfs"),
  );

/** An app on a node that stays, with a volume of server `nfs`. */
const withShare = (servers, volume = servedBy("nfs", "uploads")) =>
  awsOn(
    [eksNodes(), eksNodes("other")],
    servers,
    running(deployment({ mounts: ["uploads"] }), "other-0"),
    bound(claim({ name: "uploads", class: "nfs", modes: ["ReadWriteMany"] }), volume),
  );

const onClaim = (volume?) => [
  nfsServer("nfs", ["workers-0"], "export"),
  bound(claim({ name: "export", namespace: "storage", class: "gp3" }), volume),
];

quiet({
  "the server's node stays": { plan: UPGRADE, cluster: withShare(nfsServer("nfs", ["other-1"])) },
  "the server's files are on a cloud disk": { plan: UPGRADE, cluster: withShare(onClaim()) },
  "a label changes, which evicts no pod": {
    plan: changing({ labels: { a: "b" } }),
    cluster: withShare(nfsServer("nfs", ["workers-0"])),
  },
  "another server's node goes": {
    plan: UPGRADE,
    cluster: withShare([nfsServer("nfs", ["other-1"]), nfsServer("scratch", ["workers-0"])]),
  },
  "likewise where both name their provisioners": { plan: UPGRADE, cluster: twoServers("workers-0", "other-1") },
  "the volume is a folder of a server outside the cluster": {
    plan: UPGRADE,
    cluster: withShare(nfsServer("nfs", ["workers-0"]), {
      ...servedBy("subdir", "uploads"),
      source: { nfs: { server: "nas", path: "/export/default-uploads-pvc-uploads" } },
    }),
  },
  "the server that goes has its usual name, and the volume another provisioner": {
    plan: UPGRADE,
    cluster: withShare([nfsServer("nfs", ["workers-0"]), classOf("nfs")], servedBy("", "uploads", "example.com/nfs")),
  },
});

flagged("data-loss", {
  "an upgrade evicts a server that has no claim": {
    plan: UPGRADE,
    cluster: withShare(nfsServer("nfs", ["workers-0"])),
    error: GROUP,
    attribute: "version",
    says: ["NFS server `storage/nfs-0` keeps it in an `emptyDir`"],
    lost: { uploads: "certain" },
  },
  "a taint evicts it": {
    plan: changing({ taint: [{ key: "a", value: "b", effect: "NO_EXECUTE" }] }),
    cluster: withShare(nfsServer("nfs", ["workers-0"])),
    error: GROUP,
    lost: { uploads: "certain" },
  },
  "its provisioner has a name of the user's": {
    plan: UPGRADE,
    cluster: withShare(
      [nfsServer("nfs", ["workers-0"]), classOf("nfs", "example.com/nfs")],
      servedBy("nfs", "uploads", "example.com/nfs"),
    ),
    error: GROUP,
    lost: { uploads: "certain" },
  },
  "so has another server's, which stays": {
    plan: UPGRADE,
    cluster: twoServers("other-1", "workers-0"),
    error: GROUP,
    says: ["`storage/nfs-0`"],
  },
  "the cloud picks the node that goes": {
    plan: changing({ size: 1 }),
    cluster: withShare(nfsServer("nfs", ["workers-0"])),
    warning: GROUP,
    lost: { uploads: "possible" },
  },
  "one of its two replicas is evicted": {
    plan: UPGRADE,
    cluster: withShare(nfsServer("nfs", ["workers-0", "other-1"])),
    warning: GROUP,
    lost: { uploads: "possible" },
  },
});

it("loses the served volumes along with the server's own local one", () => {
  const cluster = withShare(onClaim({ source: { local: { path: "/mnt" } }, on: { [HOSTNAME]: "workers-0" } }));
  const { findings } = reportOf({ plan: UPGRADE, cluster });
  expect(findings.map(({ severity, message }) => `${severity}: ${message}`).sort()).toEqual([
    expect.stringMatching(/^error: .*uploads.*NFS server `storage\/nfs-0` keeps it on claim `export`/),
    expect.stringMatching(/^error: .*`storage\/export`.*on the nodes' own disks/),
  ]);
});
