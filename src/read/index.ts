import type { Rendering } from "../carriers/helm/rendering";
import type { ValueFinder } from "../carriers/helm/chart-value";
import type { Driver } from "../catalog/driver";
import type { Operator } from "../catalog/operator";
import { type StorageSystem, withOwnSystems } from "../catalog/storage-systems";
import type { CloudCluster } from "../model/cloud";
import { identityOf } from "../model/objects";
import type { Resource } from "../model/resource";
import type { Source } from "../terraform/syntax/tree";
import type { Doubt } from "../model/doubt";
import type { World } from "../model/world";
import { readTerraformPlan, type TerraformPlan } from "../terraform";
import { type Locate, locator } from "../terraform/locate";
import type { PlanEntry } from "../terraform/plan-entry";
import { readOrder } from "../terraform/plan/order";
import { NONE } from "../util/collections";
import { Secrets } from "../util/secrets";
import { assumedDisks } from "./assumed-disks";
import { withoutBystanders } from "./bystanders";
import { readCloud, withUnmanagedNodes } from "./cloud";
import { tieClusters } from "./cloud/cluster-changes";
import { type ClusterInputs, clustersOf } from "./clusters";
import { withDriverReleases } from "./driver-releases";
import { withManifests } from "./manifest-text";
import { isNodePatch } from "./node-patches";
import { readObjects } from "./objects";
import { chartsOf } from "./releases";
import { disksByCluster } from "./removed-disks";
import { unevaluatedIn } from "./unevaluated";
import { checkSameCluster } from "./same-cluster";
import type { Snapshot } from "./snapshot";

interface Inputs extends ClusterInputs {
  readonly source?: Source;
  readonly renderings?: readonly Rendering[];
  readonly drivers?: readonly Driver[];
  readonly operators?: readonly Operator[];
  readonly storageSystems?: readonly StorageSystem[];
  readonly notChecked?: readonly Doubt[];
}

export interface Plan {
  readonly status: "complete" | "partial" | "errored";
  /** Made with `-destroy`. */
  readonly destroys: boolean;
  /** One for each provider configuration. */
  readonly worlds: readonly World[];
  /** That of each world, where it has one. */
  readonly snapshots: readonly (Snapshot | undefined)[];
  /** The kubeconfig contexts that their snapshots were read from. */
  readonly contexts: readonly { readonly provider: string; readonly context: string }[];
  readonly notChecked: readonly Doubt[];
  /** Values that Terraform marks as sensitive, among those that were read. */
  readonly secrets: Secrets;
  readonly locate: Locate;
  /** What the evaluator gave up on in these resources. It is worth telling only where a verdict is unknown. */
  readonly unevaluatedIn: (addresses: ReadonlySet<string | undefined>) => Doubt[];
  /** For each rendered release, the values that its objects' fields come from. */
  readonly valueFinders: ReadonlyMap<Resource, ValueFinder>;
}

export function readPlan(json: unknown, inputs: Inputs): Plan {
  return readWorlds(readTerraformPlan(json, inputs.source), inputs);
}

/** Turns what Terraform will do into what each cluster will see. */
export function readWorlds(terraform: TerraformPlan, inputs: Inputs): Plan {
  const { entries, configuration } = terraform;
  const notChecked = [...terraform.notChecked, ...(inputs.notChecked ?? NONE)];
  const order = readOrder(terraform);
  const secrets = new Secrets();
  const cloud = cloudOf(terraform, notChecked);
  for (const { resources, texts } of cloud.clusters.flatMap((cluster) => cluster.secrets))
    for (const text of texts) for (const { address } of resources) secrets.within(address).add(text);
  const storageSystems = withOwnSystems(inputs.storageSystems ?? NONE);
  const valueFinders = new Map<Resource, ValueFinder>();
  const clusters = clustersOf(terraform, inputs, notChecked);
  const contents = clusters.map((cluster) => {
    const charts = { ...chartsOf(cluster.entries, order, inputs.renderings), valueFinders };
    const snapshot =
      cluster.snapshot && checkSameCluster(cluster.entries, cluster.snapshot, terraform, charts.renderings, notChecked);
    return readObjects(withoutBystanders({ ...cluster, snapshot }, cloud, inputs.drivers), {
      terraform,
      secrets,
      notChecked,
      withUnknownObjects: new Set(terraform.withUnknownObjects),
      removedWithUnknownObjects: new Set(),
      unknownFates: [],
      releaseFaults: [],
      charts,
      operators: inputs.operators ?? NONE,
      storageSystems,
    });
  });
  const disks = disksByCluster(cloud.disks, contents);
  notChecked.push(...assumedDisks(cloud.disks, contents));
  const seen = contents.map(({ live, closed, changes, nodeManifests }, index) => ({
    live,
    changes,
    closed,
    nodeManifests,
    context: clusters[index]?.snapshot?.context,
  }));
  const managedTies = cloud.clusters.length > 0 ? tieClusters(cloud.clusters, seen, notChecked) : NONE;
  const hasOtherNodes = cloud.groups?.length || seen.some(({ nodeManifests }) => nodeManifests.length > 0);
  const ties = hasOtherNodes ? withUnmanagedNodes(managedTies, cloud, seen, notChecked) : managedTies;
  const worlds = contents.map((content, index): World => {
    const others = contents.filter((other) => other !== content).flatMap(({ changes }) => changes);
    return {
      ...content,
      elsewhere: new Set(others.flatMap(({ after }) => (after ? identityOf(after) : []))),
      cloud: withPatchedLabels(ties[index]?.cloud, entries.all),
      nodeChanges: withDriverReleases(ties[index]?.nodeChanges, clusters[index]?.entries ?? NONE, content),
      disks: disks[index] ?? NONE,
      order,
      mayBeStale: terraform.mayBeStale,
    };
  });
  const managed = entries.all.filter(({ resource }) => resource.mode === "managed" && resource.action !== "keep");
  return {
    status: terraform.errored ? "errored" : !terraform.complete || entries.passesOver ? "partial" : "complete",
    // The plan has no flag for it, but only `-destroy` deletes without giving a reason.
    destroys:
      managed.length > 0 &&
      managed.every(({ resource }) => resource.action === "delete" && !resource.reason) &&
      managed.some(({ resource }) => !resource.deposed),
    worlds,
    snapshots: clusters.map(({ snapshot }) => snapshot),
    contexts: clusters.flatMap(({ alias, snapshot }) =>
      snapshot?.context ? { provider: alias || "default", context: snapshot.context } : [],
    ),
    notChecked,
    secrets,
    locate: withManifests(locator(configuration, entries.all), inputs.manifests),
    unevaluatedIn: (addresses) => unevaluatedIn(addresses, terraform),
    valueFinders,
  };
}

function cloudOf({ entries, written, tracer }: TerraformPlan, notChecked: Doubt[]): ReturnType<typeof readCloud> {
  const others = entries.all.filter(({ resource }) => resource.carrier === "other" || resource.carrier === "helm");
  if (!others.some(({ resource }) => resource.carrier === "other")) return { clusters: [], disks: [] };
  return readCloud(others, { written, mentionedBy: tracer.mentionedBy }, notChecked);
}

/** Nothing says which pool a labelled node is of, so any pool may have any label. */
function withPatchedLabels(cloud: CloudCluster | undefined, entries: readonly PlanEntry[]): CloudCluster | undefined {
  const isRelabelled = cloud && entries.some((entry) => isNodePatch(entry) && entry.after?.at("labels").isMapping);
  return isRelabelled ? { ...cloud, pools: cloud.pools.map((pool) => ({ ...pool, labels: undefined })) } : cloud;
}
