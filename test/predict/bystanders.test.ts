import fc from "fast-check";
import { expect, it } from "vitest";
import { readPlan } from "../../src/read";
import {
  awsOn,
  bound,
  claim,
  csi,
  deleted,
  deployment,
  EBS,
  EFS,
  HOSTNAME,
  kept,
  listOf,
  namespace,
  planOf,
  replaced,
  reportOf,
  resource,
  running,
  typed,
  updated,
  ZONE,
} from "../support";
import { database, eksNodes, nfsServer, nodeGroup, outdatedDatabase, servedBy, SUBNETS } from "../support/pools";

const LONGHORN = "driver.longhorn.io";
const NODES = ["workers-0", "workers-1", "other-0", "other-1", "other-2"];
const zoneOf = (node) => (node.endsWith("1") ? "b" : "a");
const VOLUMES = {
  disk: (node) => ({ on: { [ZONE]: zoneOf(node) } }),
  share: () => ({ source: { nfs: { server: "nas", path: "/" } }, on: undefined }),
  local: (node) => ({ source: { local: { path: "/mnt" } }, on: { [HOSTNAME]: node } }),
  efs: () => ({ source: csi(EFS, "fs-1"), on: undefined }),
  zonalShare: () => ({ source: csi(EFS, "fs-1"), on: { [ZONE]: "b" } }),
  served: (_, claim) => servedBy("nfs", claim),
  replicated: () => ({ source: csi(LONGHORN, "v"), on: undefined }),
};
const CHANGES = [
  deleted(nodeGroup()),
  replaced(nodeGroup(), nodeGroup({ zones: ["a"] })),
  updated(nodeGroup(), nodeGroup({ version: "1.34" })),
  updated(nodeGroup(), nodeGroup({ taint: [{ key: "a", value: "b", effect: "NO_EXECUTE" }] })),
];

const addOn = (pool?) =>
  resource("aws_eks_addon", "ebs", {
    cluster_name: "main",
    addon_name: "aws-ebs-csi-driver",
    configuration_values: JSON.stringify({ node: { nodeSelector: { "eks.amazonaws.com/nodegroup": pool } } }),
  });

const app = fc.record({
  nodes: fc.subarray(NODES, { maxLength: 2 }),
  namespace: fc.constantFrom("default", "shop", "mail"),
  sharedAs: fc.constantFrom(undefined, undefined, "ReadWriteMany", "ReadWriteMany", "ReadWriteOnce"),
  phase: fc.constantFrom("Running", "Running", "Running", "Succeeded"),
  isTerminating: fc.constantFrom(false, false, false, true),
  volume: fc.constantFrom("disk", "disk", "disk", ...Object.keys(VOLUMES)),
  rules: fc.constantFrom({}, {}, { apart: HOSTNAME }, { apart: ZONE }, { spread: ZONE }, { hostPort: 80 }),
});

/** `phase` is that of the first replica. */
function objectsOf({ nodes, namespace, volume, rules, sharedAs, phase, isTerminating }, index) {
  const name = `app${index}`;
  return nodes.map((node, replica) => {
    const data = sharedAs ? name : `${name}-${replica}`;
    const [pod] = running(deployment({ name, namespace, mounts: [data], ...rules }), node);
    const modes = [sharedAs ?? "ReadWriteOnce"];
    const storage = bound(claim({ name: data, namespace, class: "gp3", modes }), {
      ...VOLUMES[volume](node, data),
      modes,
    });
    const going = (object) =>
      object.kind === "PersistentVolumeClaim" && isTerminating
        ? { ...object, metadata: { ...object.metadata, deletionTimestamp: "2026-01-01T00:00:00Z" } }
        : object;
    return [
      {
        ...pod,
        metadata: { ...pod.metadata, name: `${name}-${replica}` },
        ...(replica === 0 && { status: { phase } }),
      },
      sharedAs && replica > 0 ? [] : storage.map(going),
    ];
  });
}

it("gives the same report as a plan for which every object is decoded", () => {
  const setUp = fc.tuple(
    fc.array(app, { minLength: 3, maxLength: 8 }),
    fc.constantFrom(...CHANGES),
    fc.constantFrom(undefined, 1, 2, 3),
    fc.constantFrom({}, { "pvc-preflight/disposable": "true" }),
    fc.constantFrom({}, { apart: ZONE }, { nodeSelector: { "eks.amazonaws.com/nodegroup": "workers" } }),
    fc.subarray(NODES, { maxLength: 2 }),
    fc.constantFrom([], kept(addOn("workers")), updated(addOn(), addOn("workers"))),
  );
  const property = fc.property(setUp, ([apps, change, limit, annotations, newer, servers, driver]) => {
    const labels = { "kubernetes.io/os": "linux" };
    const nodes = [
      eksNodes("workers", ["a", "b"], { labels, limit, drivers: { [EBS]: ZONE, [LONGHORN]: null } }),
      eksNodes("other", ["a", "b", "a"], { labels, limit }),
    ];
    const cluster = awsOn(
      nodes,
      apps.map(objectsOf),
      outdatedDatabase(nodes[1], {}, newer),
      namespace("shop", annotations),
      namespace("mail"),
      nfsServer("nfs", servers),
      namespace("unrelated"),
    );
    const [short, whole] = [[], kept(typed(namespace("unrelated")))].map((more) => {
      const { findings, changes, dataLoss, notChecked } = reportOf({ plan: [SUBNETS, change, driver, more], cluster });
      return { findings, changes, dataLoss, notChecked };
    });
    expect(short).toEqual(whole);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

it("decodes neither the pods that run on nor their volumes", () => {
  const [going, staying] = [eksNodes(), eksNodes("other")];
  const cluster = listOf(awsOn([going, staying], database(going), database(staying, { name: "cache" })));
  const [{ live }] = readPlan(planOf([deleted(nodeGroup())]), { cluster }).worlds;
  const names = live.filter(({ kind }) => kind === "Pod" || kind === "PersistentVolumeClaim").map(({ name }) => name);
  expect(names.sort()).toEqual(["data-db-0", "data-db-1", "db-0", "db-1"]);
});

it("does not decode a pod for sharing a file share with one that moves", () => {
  const [going, staying] = [eksNodes(), eksNodes("other")];
  const sharing = { nodes: ["workers-0", "other-0"], volume: "efs", sharedAs: "ReadWriteMany", phase: "Running" };
  const cluster = listOf(awsOn([going, staying], objectsOf({ namespace: "default", ...sharing }, 0)));
  const [{ live }] = readPlan(planOf([deleted(nodeGroup())]), { cluster }).worlds;
  expect(live.filter(({ kind }) => kind === "Pod").map(({ name }) => name)).toEqual(["app0-0"]);
});
