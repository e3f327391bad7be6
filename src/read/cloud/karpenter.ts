// Karpenter's nodes go with their NodePool, and are replaced when they no longer match it or its node class ("drift").
import type { RawChange } from "../../carriers/carrier";
import { groupOf } from "../../kinds";
import { RAW_EQUALITY } from "../../kinds/raw";
import { KARPENTER_POOL, knownEntries, matches, NO_LABELS, type Requirement, ZONE } from "../../model/labels";
import type { ChangeSource } from "../../model/change-source";
import type { NewNodes, NodeChanges, NodeRemoval } from "../../model/node-changes";
import { DO_NOT_DISRUPT_ANNOTATION, type KubeObject, type Node, type Taint } from "../../model/objects";
import { type Path, removes, type Resource } from "../../model/resource";
import { distinct, groupBy, NONE } from "../../util/collections";
import { differs } from "../../util/differences";
import { asArray, asObject, asText, dig } from "../../util/json";
import { OUTSIDE_NODE_GROUPS } from "./aws-node-groups";
import { changedIn, unknownIn, withDefaults } from "./karpenter-hash";
import { droppedLabels, liveZones } from "./new-nodes";

const POOL_TYPE = "karpenter.sh/NodePool";
/** Of Karpenter on AWS, EKS Auto Mode and AKS's node auto-provisioning. In lower case, each is the label of its nodes. */
const CLASS_TYPES = [
  "karpenter.k8s.aws/EC2NodeClass",
  "eks.amazonaws.com/NodeClass",
  "karpenter.azure.com/AKSNodeClass",
];

const TEMPLATE: Path = ["spec", "template"];
const REQUIREMENTS: Path = [...TEMPLATE, "spec", "requirements"];
const REPLICAS: Path = ["spec", "replicas"];
/** What holds of every node of Karpenter's, unless its NodePool says otherwise. */
const IMPLIED: readonly Requirement[] = [
  { key: "karpenter.sh/capacity-type", operator: "Exists", values: NONE },
  ...OUTSIDE_NODE_GROUPS,
];

/** A NodePool or a node class across the apply. */
interface Manifest {
  readonly resource: Resource;
  readonly type: string;
  readonly name?: string;
  readonly isRemoved: boolean;
  /** It is new to the state, and would be written over one of its name, which no snapshot lists. */
  readonly overwrites: boolean;
  readonly before?: unknown;
  readonly after?: unknown;
}

interface Drift extends ChangeSource {
  readonly changesSubnets?: boolean;
}

/** Those of the custom resources that are Karpenter's. */
export function karpenterManifests(changes: readonly RawChange[]): Manifest[] {
  return changes.flatMap(({ origin: { resource }, action, before, after, patch, delivery }) => {
    const json = after ?? before;
    const type = `${groupOf(asText(dig(json, "apiVersion")) ?? "")}/${dig(json, "kind")}`;
    if (type !== POOL_TYPE && !CLASS_TYPES.includes(type)) return NONE;
    // The server's copy may have fields that no manifest wrote.
    const written = withDefaults(patch?.lastApplied ?? before);
    return {
      resource,
      type,
      name: nameOf(before ?? after),
      isRemoved: removes(action),
      overwrites: action === "create" && delivery.onExisting === "patches",
      before: written,
      after: action === "delete" ? undefined : (withDefaults(after) ?? written),
    };
  });
}

/** Whether the apply could take a node away, whichever nodes there are. Most new manifests are of new objects. */
export function mayDisrupt(manifest: Manifest): boolean {
  if (manifest.overwrites) return false;
  if (manifest.type !== POOL_TYPE) return driftOfClass(manifest) !== undefined;
  const { isRemoved, before, after } = manifest;
  if (isRemoved || loweredReplicas(manifest) !== undefined) return true;
  return (
    before !== undefined && [...changedIn(before, after, TEMPLATE), ...unknownIn(before, after, TEMPLATE)].length > 0
  );
}

export function changesOfKarpenter(manifests: readonly Manifest[], live: readonly KubeObject[]): NodeChanges {
  const nodes = live.filter((object) => object.kind === "Node");
  const byPool = groupBy(nodes, ({ labels }) => labels.get(KARPENTER_POOL));
  const pools = manifests.filter(({ type }) => type === POOL_TYPE);
  const classes = manifests.filter(({ type }) => type !== POOL_TYPE);
  const shielded = shieldedNodes(live);
  const removed: NodeRemoval[] = [];
  const added: NewNodes[] = [];
  for (const poolName of distinct([...pools.map(({ name }) => name), ...byPool.keys()])) {
    if (poolName === undefined) continue;
    const own = byPool.get(poolName) ?? NONE;
    const named = pools.filter(({ name }) => name === poolName);
    const gone = named.find(({ isRemoved }) => isRemoved);
    const pool = named.find(({ after }) => after);
    const replicas = gone || !pool ? undefined : loweredReplicas(pool);
    const drifts = gone || replicas === 0 ? NONE : driftsOf(own, pool, classes);
    const shrinks = pool && replicas !== undefined && replicas < own.length;
    if (shrinks) {
      const count = replicas > 0 ? own.length - replicas : undefined;
      removed.push({ ...sourceAt(pool, REPLICAS), poolName, nodes: own, reason: "scaled-down", count });
    }
    if (gone) removed.push({ resource: gone.resource, poolName, nodes: own, reason: pool ? "replaced" : "deleted" });
    for (const [drift, drifted] of drifts)
      for (const [obstacle, some] of groupBy(drifted, (node) => obstacleToDrift(node, pool, shielded)))
        removed.push({ ...drift, assumption: drift.assumption ?? obstacle, poolName, nodes: some, reason: "drifted" });
    const resource = pool?.resource ?? drifts[0]?.[0].resource;
    if (!resource || replicas === 0 || String(dig(pool?.after, "spec", "limits", "cpu")) === "0") continue;
    const unlimited = pool ? nodesOfPool(pool, own, nodes) : nodesLike(own, resource);
    const coming = shrinks ? { ...unlimited, count: replicas } : unlimited;
    const hasOtherSubnets = drifts.some(([{ changesSubnets }]) => changesSubnets);
    added.push(
      hasOtherSubnets ? { ...coming, pool: { ...coming.pool, zones: undefined }, unknownZones: "other" } : coming,
    );
  }
  return { removed: removed.filter((removal) => removal.nodes.length > 0), added };
}

/** A static NodePool keeps a number of nodes, whatever the pods need. */
function loweredReplicas({ before, after }: Manifest): number | undefined {
  const [old, fresh] = [before, after].map((json) => dig(json, ...REPLICAS));
  return typeof old === "number" && typeof fresh === "number" && fresh < old ? fresh : undefined;
}

/** The nodes that drift, by the change that makes them. Karpenter hashes all of the template but its requirements. */
function driftsOf(nodes: readonly Node[], pool: Manifest | undefined, classes: readonly Manifest[]): [Drift, Node[]][] {
  const changed = pool?.before ? changedIn(pool.before, pool.after, TEMPLATE) : NONE;
  const hashed = changed.find((path) => !REQUIREMENTS.every((step, index) => path[index] === step));
  const ofPool = pool && changed.length > 0 ? sourceAt(pool, hashed?.slice(0, 4) ?? REQUIREMENTS) : undefined;
  const [old, fresh] = [requirementsOf(pool?.before), requirementsOf(pool?.after)];
  const narrowed = fresh.filter((requirement) => old.every((other) => differs(requirement, other, RAW_EQUALITY)));
  const ofClasses = classes.map((each) => ({ ...each, drift: driftOfClass(each) }));
  const possible = pool && possibleDrift(pool, TEMPLATE, 4);
  const driftOf = ({ labels }: Node): Drift | undefined =>
    hashed || !matches(narrowed, labels)
      ? (ofPool ?? possible)
      : (ofClasses.find(({ type, name }) => name && labels.get(type.toLowerCase()) === name)?.drift ?? possible);
  return [...groupBy(nodes, driftOf)].flatMap(([drift, drifted]) => (drift ? [[drift, [...drifted]]] : NONE));
}

/** A class that is deleted takes no node along: its finalizer waits for them. */
function driftOfClass(manifest: Manifest): Drift | undefined {
  const { before, after } = manifest;
  const fields = before && after ? changedIn(before, after, ["spec"]).map((path) => String(path[1])) : NONE;
  // What a selector finds is known only to the cloud. Another image is what one is changed for.
  const certain = fields.find((field) =>
    field === "amiSelectorTerms" ? !pinsImage(manifest) : !/Selector|^amiFamily$/.test(field),
  );
  const field = certain ?? fields[0];
  if (!field) return possibleDrift(manifest, ["spec"], 2);
  return {
    ...sourceAt(manifest, ["spec", field]),
    assumption: certain ? undefined : `\`${field}\` no longer finds what the nodes use`,
    changesSubnets: fields.includes("subnetSelectorTerms"),
  };
}

/** From `FAMILY@latest` to a version of that family, which may be the one that the nodes run. */
function pinsImage({ before, after }: Manifest): boolean {
  const [old, fresh] = [before, after].map((json) => asText(dig(json, "spec", "amiSelectorTerms", 0, "alias")));
  return fresh !== undefined && old === `${fresh.split("@")[0]}@latest`;
}

/** By an earlier version that is not seen, or a field that only apply knows. `depth` is that of the fields which a finding names. */
function possibleDrift(manifest: Manifest, within: Path, depth: number): Drift | undefined {
  const { before, after, overwrites, name } = manifest;
  if (overwrites)
    return {
      ...sourceAt(manifest, within),
      assumption: `the manifest differs from the cluster's \`${name}\`, which is not imported`,
    };
  const path = before && after ? unknownIn(before, after, within)[0]?.slice(0, depth) : undefined;
  return (
    path && { ...sourceAt(manifest, path), assumption: `\`${path.at(-1)}\`, which is unknown until apply, changes` }
  );
}

/** What would have to give way before Karpenter replaces a drifted node. */
function obstacleToDrift(node: Node, pool: Manifest | undefined, shielded: ReadonlySet<unknown>): string | undefined {
  const forbidsDrift = (budget: unknown): boolean =>
    /^0%?$/.test(String(dig(budget, "nodes"))) &&
    !dig(budget, "schedule") &&
    asArray(dig(budget, "reasons") ?? ["Drifted"]).includes("Drifted");
  if (asArray(dig(pool?.after, "spec", "disruption", "budgets")).some(forbidsDrift))
    return "the disruption budget of 0 nodes is lifted, or the nodes expire";
  return shielded.has(node.name) ? `\`${DO_NOT_DISRUPT_ANNOTATION}\` is lifted, or the nodes expire` : undefined;
}

function shieldedNodes(live: readonly KubeObject[]): Set<unknown> {
  const marked = live.filter(({ annotations }) => knownEntries(annotations).has(DO_NOT_DISRUPT_ANNOTATION));
  return new Set(marked.map((object) => (object.kind === "Pod" ? object.spec.nodeName : object.name)));
}

/** Karpenter launches whatever node a pending pod needs, within its NodePool's requirements. */
function nodesOfPool(pool: Manifest, own: readonly Node[], all: readonly Node[]): NewNodes {
  const { resource, name = "", before, after } = pool;
  const labels = new Map([...labelsOf(after), [KARPENTER_POOL, name]]);
  const requirements = requirementsOf(after);
  const implied = IMPLIED.filter(({ key }) => requirements.every((other) => other.key !== key));
  return {
    pool: {
      resource,
      labels,
      requirements: [...requirements, ...implied],
      zones: zonesWithin(requirements, all),
      taints: asArray(dig(after, ...TEMPLATE, "spec", "taints")).flatMap(taintOf),
      autoscales: true,
    },
    count: Infinity,
    predecessors: own,
    droppedLabels: droppedLabels(labelsOf(before), labels),
  };
}

/** Of a NodePool that the plan does not hold. */
function nodesLike(nodes: readonly Node[], resource: Resource): NewNodes {
  const taints = nodes[0]?.taints ?? NONE;
  return {
    pool: { resource, labels: NO_LABELS, requirements: IMPLIED, zones: liveZones(nodes), taints, autoscales: true },
    count: Infinity,
    predecessors: nodes,
    otherLabels: "same",
  };
}

/** The node class's subnets are not known, and are taken to cover the zones that have nodes or that the pool names. */
function zonesWithin(requirements: readonly Requirement[], nodes: readonly Node[]): string[] {
  const ofZones = requirements.filter(({ key }) => key === ZONE || key.endsWith("/zone-id"));
  const named = ofZones.flatMap(({ key, values }) => (key === ZONE ? values.map(String) : NONE));
  return distinct([
    ...named.filter((zone) => matches(ofZones, new Map([[ZONE, zone]]))),
    ...liveZones(nodes.filter(({ labels }) => matches(ofZones, labels))),
  ]);
}

const nameOf = (json: unknown): string | undefined => asText(dig(json, "metadata", "name"));

function sourceAt({ resource }: Manifest, path: Path): ChangeSource {
  const argument = resource.carrier === "manifest" ? "manifest" : resource.carrier === "kubectl" && "yaml_body";
  return { resource, path: argument ? [argument, ...path] : undefined };
}

/** One that is not wholly known allows any node. */
function requirementsOf(pool: unknown): Requirement[] {
  return asArray(dig(pool, ...REQUIREMENTS)).flatMap((json) => {
    const [key, operator] = [asText(dig(json, "key")), asText(dig(json, "operator"))];
    const given = dig(json, "values") ?? NONE;
    if (!key || !operator || !Array.isArray(given) || given.some((value) => typeof value === "object")) return NONE;
    const values = given.map(String);
    // Karpenter's own two operators, in the scheduler's terms.
    if (operator === "Gte") return { key, operator: "Gt", values: [String(Number(values[0]) - 1)] };
    if (operator === "Lte") return { key, operator: "Lt", values: [String(Number(values[0]) + 1)] };
    return { key, operator, values };
  });
}

function labelsOf(pool: unknown): Map<string, string> {
  const entries = Object.entries(asObject(dig(pool, ...TEMPLATE, "metadata", "labels")));
  return new Map(entries.flatMap(([key, value]) => (typeof value === "object" ? NONE : [[key, String(value)]])));
}

function taintOf(json: unknown): Taint[] {
  const [key, value = "", effect] = ["key", "value", "effect"].map((field) => asText(dig(json, field)));
  return key && effect ? [{ key, value, effect }] : [];
}
