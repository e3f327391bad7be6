// Plays the cloud's part in a change of node pools.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ZONE, type Cluster, type ClusterSpec } from "../harness";
import { ApiError, type Json } from "../harness/api";
import { STUCK_AFTER_MS } from "../harness/cluster";
import { objectsOfNode, type NodeSpec } from "../harness/cluster-spec";
import type { Pool, PoolChange } from "./generate/pools";
import { writeJson, type NodeRecording } from "./recording";
import { planOfPools, serviceOf } from "./render/pools";

const losesNodes = ({ before, after, replaces }: PoolChange) => Boolean(replaces) || after?.version !== before.version;

const namesOf = (changes: readonly PoolChange[]) => changes.flatMap(({ nodes }) => nodes.map(({ name }) => name));

/**
 * Saves the cluster before the change, after it, after a restart of the pods on nodes that changed in place, and with
 * the old nodes back.
 */
export async function recordNodeChanges(
  cluster: Cluster,
  spec: ClusterSpec,
  changes: readonly PoolChange[],
  folder: string,
) {
  const { api } = cluster;
  const { label } = serviceOf(spec);
  const save = async (name: string) => writeFileSync(join(folder, name), JSON.stringify(await cluster.snapshot()));
  const labelsOf = (pool: Pool) => ({ ...pool.labels, [label]: pool.name });
  const update = ({ name, zone }: NodeSpec, pool: Pool) =>
    api.patch(
      { kind: "Node", metadata: { name } },
      { metadata: { labels: { ...labelsOf(pool), [ZONE]: zone } }, spec: { taints: pool.taints } },
    );

  mkdirSync(folder, { recursive: true });
  for (const { nodes, before } of changes) for (const node of nodes) await update(node, before);
  const renewed = changes.filter(losesNodes);
  const evicting = changes.filter(({ after }) => after?.taints.some(({ effect }) => effect === "NoExecute"));
  // A controller that names such a node would make pods for ever, and the cluster would never go quiet.
  for (const workload of [...(await api.list("Deployment")), ...(await api.list("StatefulSet"))])
    if (namesOf([...renewed, ...evicting]).includes(workload.spec.template.spec.nodeName)) await api.delete(workload);
  await cluster.settle();
  await save("cluster.json");

  const inPlace = changes.filter((change) => !losesNodes(change) && change.kind !== "keep");
  for (const pool of renewed.flatMap(({ after }) => after ?? []))
    for (const zone of pool.zones)
      for (let index = 0; index < pool.nodesPerZone; index++) {
        const node = { name: `${pool.name}-${zone}-${index}`, zone, labels: labelsOf(pool), taints: pool.taints };
        for (const object of objectsOfNode(node, spec.drivers)) await api.create(object);
      }
  for (const name of namesOf(renewed))
    for (const kind of ["Node", "CSINode"]) await api.delete({ kind, metadata: { name } });
  for (const { nodes, after } of inPlace) for (const node of nodes) await update(node, after as Pool);
  await deletePods(cluster, ({ spec }) => namesOf(renewed).includes(spec.nodeName));
  await save("after.json");

  await deletePods(
    cluster,
    ({ metadata, spec }) => metadata.ownerReferences && namesOf(inPlace).includes(spec.nodeName),
  );
  await save("restarted.json");

  for (const node of renewed.flatMap(({ nodes }) => nodes))
    for (const object of objectsOfNode(node, spec.drivers)) await api.create(object);
  for (const { nodes, before } of changes) for (const node of nodes) await update(node, before);
  await cluster.settle(STUCK_AFTER_MS);
  await save("undone.json");

  writeJson(join(folder, "plan.json"), planOfPools(spec, changes));
  const history = changes.map(({ kind, before }) => `${kind} ${before.name}`);
  writeJson(join(folder, "pools.json"), { cluster: spec, history } satisfies NodeRecording);
}

/** Returns once the cluster has done what it can to replace them. */
async function deletePods(cluster: Cluster, isMeant: (pod: Json) => boolean) {
  await cluster.settle();
  const pods = (await cluster.api.list("Pod")).filter(isMeant);
  for (const pod of pods)
    await cluster.api.delete(pod).catch((error) => {
      if (!(error instanceof ApiError && [404, 409].includes(error.status))) throw error;
    });
  await cluster.settle(pods.length > 0 ? STUCK_AFTER_MS : undefined);
}
