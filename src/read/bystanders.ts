// Decoding an object takes longer than parsing it, and a plan that changes only nodes touches few of a large cluster's
// pods and claims. This finds the others from the raw objects, so that they need not be decoded.
import type { Driver } from "../catalog/driver";
import { DRIVERS, findDriver } from "../catalog/drivers";
import { NFS_SERVER } from "../catalog/storage-systems";
import { REQUIRED } from "../kinds/pod-affinity";
import { hasHostPort, holdsData } from "../kinds/pod-spec";
import { driverDisruptions } from "../model/node-changes";
import { removes } from "../model/resource";
import { REVISION_LABEL } from "../model/workload";
import { concat, getOrMake, groupBy, NONE } from "../util/collections";
import { listOf, type RawJson } from "../util/json";
import type { readCloud } from "./cloud";
import type { ClusterInput } from "./clusters";

type Cloud = ReturnType<typeof readCloud>;

/** Without the pods that run on, and the claims, volumes and namespaces that only those use. */
export function withoutBystanders(
  input: ClusterInput,
  cloud: Cloud,
  ownDrivers: readonly Driver[] = NONE,
): ClusterInput {
  const { snapshot, entries, files } = input;
  const hasObjects = files.length > 0 || entries.some(({ resource }) => resource.carrier !== "other");
  const pools = snapshot && !hasObjects ? changedPools(cloud) : NONE;
  if (!snapshot || pools.length === 0) return input;
  const byKind = groupBy(snapshot.objects as readonly RawJson[], ({ kind }): unknown => kind);
  const changedNodes = (byKind.get("Node") ?? NONE)
    .filter(({ metadata }) => pools.some(([label, name]) => metadata?.labels?.[label] === name))
    .map(({ metadata }) => metadata?.name);
  const bystanders = new Bystanders(new Set(changedNodes), [...ownDrivers, ...DRIVERS]);
  return { ...input, snapshot: { ...snapshot, objects: bystanders.removedFrom(byKind) } };
}

/** The label and the name of each. None, if the plan also takes away what any volume may need, or nodes without such a label. */
function changedPools({ clusters, disks, groups }: Cloud): (readonly [string, unknown])[] {
  const takesMore =
    groups?.some(({ isDisruptive }) => isDisruptive) ||
    disks.some(({ resource }) => removes(resource.action)) ||
    clusters.some(
      ({ cloud, removedDrivers }) =>
        driverDisruptions(removedDrivers, cloud.nodePlugins).length > 0 || removes(cloud.resource?.action ?? "keep"),
    );
  return (takesMore ? NONE : clusters).flatMap(({ service, pools }) =>
    pools.flatMap(({ before, after }) => {
      const isKept = after?.resource.action === "keep" && !after.zonesSource && !after.recreatedBy;
      return before?.name && service && !isKept
        ? service.nameLabels.map((label) => [label, before.name] as const)
        : NONE;
    }),
  );
}

/** How pods use one claim. */
interface Use {
  /** Those on which it is mounted. */
  readonly nodes: unknown[];
  /** Every pod that mounts it runs on. */
  isUndisturbed: boolean;
  /** A pod that mounts it is running, and may need a new node. */
  isOfMovingPod: boolean;
  claim?: RawJson;
  isSkipped: boolean;
  /** It is decoded for a pod that moves, and those that share it are in no pod's way. */
  isFreelyShared: boolean;
}

interface Namespace {
  readonly uses: Map<unknown, Use>;
  /** Some pod here may need a new node, and perhaps looks at other pods for that. */
  mayMove: boolean;
  looksAtPods: boolean;
  /** Some pod or claim here is decoded. */
  isNeeded: boolean;
  /** Its StatefulSets, by name. */
  sets: Map<unknown, RawJson> | undefined;
}

/** What is noted of a pod, so that it is read only once. */
interface Noted {
  readonly pod: RawJson;
  readonly namespace: Namespace;
  readonly uses: readonly Use[];
  /** It runs on, and nothing but its claims and its anti-affinity can bear on another pod. */
  readonly isPlain: boolean;
  readonly hasAntiAffinity: boolean;
}

class Bystanders {
  private readonly namespaces = new Map<unknown, Namespace>();
  private readonly byName = new Map<unknown, Driver | null>();
  /** By driver and node, how many of the attached volumes are skipped. */
  private readonly attached = new Map<unknown, Map<unknown, number>>();
  /** The drivers of which a node can attach only so many volumes. */
  private readonly limited = new Set<unknown>();
  private looksAcrossNamespaces = false;

  constructor(
    private readonly changedNodes: ReadonlySet<unknown>,
    private readonly drivers: readonly Driver[],
  ) {}

  /** Each step rests on those before it. */
  removedFrom(byKind: ReadonlyMap<unknown, readonly RawJson[]>): RawJson[] {
    const all = (kind: string): readonly RawJson[] => byKind.get(kind) ?? NONE;
    for (const set of all("StatefulSet")) (this.namespaceOf(set).sets ??= new Map()).set(set.metadata?.name, set);
    const pods = all("Pod").map((pod) => this.notePod(pod));
    const uses = all("PersistentVolumeClaim").map((claim) => {
      const use = this.useOf(claim.metadata);
      if (use) use.claim = claim;
      return use;
    });
    for (const { spec } of all("CSINode"))
      for (const driver of listOf(spec?.drivers))
        if (driver?.allocatable?.count !== undefined) this.limited.add(driver.name);
    const volumes = all("PersistentVolume").filter((volume) => !this.skipVolume(volume));
    const claims = all("PersistentVolumeClaim").filter((_, index) => !uses[index]?.isSkipped);
    const neededPods = pods.filter((noted) => !this.isBystander(noted)).map(({ pod }) => pod);
    for (const object of [...claims, ...neededPods]) this.namespaceOf(object).isNeeded = true;
    const left = new Map(byKind)
      .set("PersistentVolume", volumes)
      .set("PersistentVolumeClaim", claims)
      .set("Pod", neededPods)
      .set(
        "StatefulSet",
        all("StatefulSet").filter(({ metadata }) => this.isNeeded(metadata?.namespace)),
      )
      .set(
        "Namespace",
        all("Namespace").filter(({ metadata }) => this.isNeeded(metadata?.name)),
      )
      .set(
        "CSINode",
        all("CSINode").map((csiNode) => this.withRemainingLimits(csiNode)),
      );
    return concat(left.values());
  }

  /** That of `kube-system` tells clusters apart. */
  private isNeeded(namespace: unknown): boolean {
    return namespace === "kube-system" || this.namespaces.get(namespace)?.isNeeded !== false;
  }

  private notePod(pod: RawJson): Noted {
    const { spec } = pod;
    const namespace = this.namespaceOf(pod);
    const template = namespace.sets && newerTemplateOf(pod, namespace.sets);
    const mayMove = template !== undefined || this.changedNodes.has(spec?.nodeName);
    if (mayMove) this.noteMove(pod, namespace);
    if (template) this.noteMove(template, namespace);
    const isRunning = String(pod.status?.phase) === "Running" && !pod.metadata?.deletionTimestamp;
    const runsOn = isRunning && !mayMove;
    const antiAffinity = listOf(spec?.affinity?.podAntiAffinity?.[REQUIRED]);
    let isPlain = runsOn && !antiAffinity.some(crossesNamespaces) && !listOf(spec?.containers).some(hasHostPort);
    isPlain &&= !NFS_SERVER.runsIn(pod.metadata?.labels?.chart);
    const uses: Use[] = [];
    for (const volume of listOf(spec?.volumes)) {
      const name = volume?.persistentVolumeClaim?.claimName;
      if (!name) {
        isPlain &&= !holdsData(volume);
        continue;
      }
      const use = getOrMake(namespace.uses, name, newUse);
      use.isUndisturbed &&= runsOn;
      use.isOfMovingPod ||= isRunning && mayMove;
      if (!use.nodes.includes(spec?.nodeName)) use.nodes.push(spec?.nodeName);
      uses.push(use);
    }
    return { pod, namespace, uses, isPlain, hasAntiAffinity: antiAffinity.length > 0 };
  }

  private noteMove({ spec }: RawJson, namespace: Namespace): void {
    const { podAffinity, podAntiAffinity } = spec?.affinity ?? {};
    const terms = [podAffinity?.[REQUIRED], podAntiAffinity?.[REQUIRED], spec?.topologySpreadConstraints].flatMap(
      listOf,
    );
    namespace.mayMove = true;
    namespace.looksAtPods ||= terms.length > 0;
    this.looksAcrossNamespaces ||= terms.some(crossesNamespaces);
  }

  /** Data on the nodes may be on one that goes, wherever it is mounted. */
  private skipVolume({ metadata, spec }: RawJson): boolean {
    const use = this.useOf(spec?.claimRef);
    const driver = spec?.csi?.driver;
    if (!use?.claim || use.claim.spec?.volumeName !== metadata?.name) return false;
    if (spec?.nfs && NFS_SERVER.exports(metadata?.name, spec.nfs.path)) return false;
    if (!use.isUndisturbed) {
      use.isFreelyShared = use.isOfMovingPod && isLasting(use.claim) && this.isFileShare(spec);
      return false;
    }
    const counts = driver ? this.attachmentsOf(driver) : undefined;
    use.isSkipped = driver ? counts !== undefined : Boolean(spec?.nfs);
    if (counts) for (const node of use.nodes) counts.set(node, (counts.get(node) ?? 0) + 1);
    return use.isSkipped;
  }

  /** Any number of nodes can mount it, and it counts against no limit of theirs. */
  private isFileShare(volume: RawJson | undefined): boolean {
    if (!listOf(volume?.accessModes).some((mode) => String(mode) === "ReadWriteMany")) return false;
    const name = volume?.csi?.driver;
    if (!name) return Boolean(volume?.nfs);
    const driver = this.driverNamed(name);
    return driver?.dataLocation === "off-node" && !driver.disk && !this.limited.has(name);
  }

  private isBystander({ namespace, uses, isPlain, hasAntiAffinity }: Noted): boolean {
    const isLookedAt = namespace.looksAtPods || this.looksAcrossNamespaces || (hasAntiAffinity && namespace.mayMove);
    return isPlain && !isLookedAt && uses.every(needsNoPod);
  }

  /** The skipped volumes still take up a node's attachments. */
  private withRemainingLimits(csiNode: RawJson): RawJson {
    const drivers = listOf(csiNode.spec?.drivers).map((driver) => {
      const [limit, used] = [driver?.allocatable?.count, this.attached.get(driver?.name)?.get(csiNode.metadata?.name)];
      return limit && used ? { ...driver, allocatable: { count: Math.max(Number(limit) - used, 0) } } : driver;
    });
    return { ...csiNode, spec: { drivers } } as unknown as RawJson;
  }

  /** Nothing for a driver whose data may be on nodes. */
  private attachmentsOf(driver: unknown): Map<unknown, number> | undefined {
    const isOffNode = this.driverNamed(driver)?.dataLocation === "off-node";
    return isOffNode ? getOrMake(this.attached, driver, () => new Map()) : undefined;
  }

  private driverNamed(name: unknown): Driver | undefined {
    return getOrMake(this.byName, name, () => findDriver(String(name), this.drivers) ?? null) ?? undefined;
  }

  private useOf(claim: RawJson | undefined): Use | undefined {
    return this.namespaces.get(claim?.namespace)?.uses.get(claim?.name);
  }

  private namespaceOf({ metadata }: RawJson): Namespace {
    return getOrMake(this.namespaces, metadata?.namespace ?? "default", newNamespace);
  }
}

const newUse = (): Use => ({
  nodes: [],
  isUndisturbed: true,
  isOfMovingPod: false,
  claim: undefined,
  isSkipped: false,
  isFreelyShared: false,
});
const newNamespace = (): Namespace => ({
  uses: new Map(),
  mayMove: false,
  looksAtPods: false,
  isNeeded: false,
  sets: undefined,
});
const needsNoPod = (use: Use): boolean => use.isSkipped || use.isFreelyShared;
const isLasting = ({ metadata, status }: RawJson): boolean =>
  String(status?.phase) === "Bound" && !metadata?.deletionTimestamp;

function newerTemplateOf({ metadata }: RawJson, sets: ReadonlyMap<unknown, RawJson>): RawJson | undefined {
  const set = sets.get(listOf(metadata?.ownerReferences).at(-1)?.name);
  const latest = set?.status?.updateRevision;
  return latest && latest !== metadata?.labels?.[REVISION_LABEL] ? (set.spec?.template ?? {}) : undefined;
}

function crossesNamespaces(term: RawJson | undefined): boolean {
  return Boolean(term?.namespaces ?? term?.namespaceSelector);
}
