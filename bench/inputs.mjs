// Healthy plans and snapshots of any size, made from the real plan of main.tf: four resources and four claims a team.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const ZONE = "topology.kubernetes.io/zone";
const DRIVER = "ebs.csi.aws.com";
const STORAGE = "storage.k8s.io/v1";
const SAMPLE_TEAM = "team0";

export function writeInputs(folder, { teams, nodes }) {
  mkdirSync(folder, { recursive: true });
  const files = { plan: join(folder, "plan.json"), cluster: join(folder, "cluster.json") };
  writeFileSync(files.plan, JSON.stringify(planOf(teams)));
  writeFileSync(files.cluster, JSON.stringify(clusterOf(nodes)));
  return files;
}

function planOf(teams) {
  const plan = JSON.parse(readFileSync(join(import.meta.dirname, "plan.json"), "utf8"));
  const forEachTeam = (entry) => {
    const parts = JSON.stringify(entry).split(SAMPLE_TEAM);
    return parts.length === 1
      ? [entry]
      : Array.from({ length: teams }, (_, team) => JSON.parse(parts.join(`team${team}`)));
  };
  const module = plan.planned_values.root_module;
  module.resources = module.resources.flatMap(forEachTeam);
  for (const list of ["resource_changes", "relevant_attributes"]) plan[list] = plan[list].flatMap(forEachTeam);
  return plan;
}

function clusterOf(nodes) {
  const items = [
    { apiVersion: STORAGE, kind: "CSIDriver", metadata: { name: DRIVER }, spec: { attachRequired: true } },
  ];
  for (let index = 0; index < nodes; index++) {
    const name = `node-${index}`;
    const labels = { "kubernetes.io/hostname": name, [ZONE]: `us-east-1${"abc"[index % 3]}` };
    const drivers = [{ name: DRIVER, nodeID: name, topologyKeys: [ZONE] }];
    items.push({ apiVersion: "v1", kind: "Node", metadata: { name, labels }, spec: {} });
    items.push({ apiVersion: STORAGE, kind: "CSINode", metadata: { name }, spec: { drivers } });
  }
  return { apiVersion: "v1", kind: "List", items };
}
