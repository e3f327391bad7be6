import { type Condition, type Doubt, doubtAt, needsCluster } from "../model/doubt";
import type { Resource } from "../model/resource";
import { CLUSTER_FLAGS, type Flag, prefixed, type Sentence, settledBy } from "../model/sentence";
import { type Name, show } from "../model/unknown";
import { NONE } from "../util/collections";
import { CONDITIONS } from "./conditions";

const OR_PLATFORM: readonly Flag[] = [...CLUSTER_FLAGS, "--platform"];

function assuming(assumption: Sentence, doubt: string | Doubt, ...conditions: readonly Condition[]): Doubt {
  return { ...doubtAt(doubt), assumption, conditions: conditions.length > 0 ? conditions : undefined };
}

/** What a prediction may have to do without. Each turns a verdict that rests on it into `unknown`. */
export const DOUBTS = {
  defaultClass: assuming(
    settledBy(OR_PLATFORM, "the cluster has a default class, which binds late, as most do"),
    needsCluster("the default class is not known", OR_PLATFORM),
    CONDITIONS.defaultClass,
  ),
  noDefaultClass: assuming(
    settledBy(CLUSTER_FLAGS, "nobody has added a default class to those that the platform ships"),
    needsCluster("a default class may have been added"),
    CONDITIONS.noDefaultClass,
  ),
  shippedClass: (name: string, platform: string): Doubt =>
    assuming(
      settledBy(OR_PLATFORM, `class \`${name}\` is as ${platform} ships it`),
      needsCluster(`class \`${name}\` is not in the input`, OR_PLATFORM),
      { ...CONDITIONS.hasClass(name), text: `the cluster has class \`${name}\` as ${platform} ships it` },
    ),
  unknownClass: (name: string): Doubt => ({
    ...needsCluster(`class \`${name}\` is not in the input`),
    conditions: [CONDITIONS.hasClass(name)],
  }),
  noSuchClass: (name: string): Doubt =>
    assuming(
      settledBy(OR_PLATFORM, `the cluster has no StorageClass \`${name}\``),
      needsCluster(`class \`${name}\` is not in the input`),
      CONDITIONS.lacksClass(name),
    ),
  newerClass: assuming(
    "the platform ships no class that our list of its classes lacks, though such lists lag",
    "a platform may ship a class that the catalog lacks",
  ),
  newerLabel: assuming(
    "the platform adds no node label that our list of its labels lacks, though such lists lag",
    "a platform may add a node label that the catalog lacks",
  ),
  newerDriver: assuming(
    "the driver and the cloud are as the catalog has them; a newer release may take it",
    "a driver may refuse a class's parameters",
  ),
  bareClass: assuming(
    "no static volume comes for the claim, which is what a class without any parameters is commonly for",
    "a class has none of the parameters that its driver needs",
  ),
  machine: assuming(
    "the cloud's table of machines and disks has not changed, and holds in this region",
    "a node's machine type may not take a disk",
  ),
  notOnOsDisk: assuming(
    "the data is on a temporary or NVMe disk: a deallocated node keeps its OS disk, but runs no pod",
    "a deallocated node may lose its data",
  ),
  atMount: (assumption: string): Doubt => assuming(assumption, "a volume may not mount on its node"),
  credentials: (driver: string): Doubt => ({ message: `\`${driver}\` may have no credentials` }),
  dataSource: needsCluster("a claim's data source is not known to be ready"),
  sourceAsClaimed: assuming(
    "the snapshot's source claim is still as it was when the snapshot was taken",
    "the volume mode of a snapshot is not known",
  ),
  laterSource: assuming("the data source does not become ready in time", "a claim's data source is not ready yet"),
  fargate: assuming(
    "a Fargate profile selects the pod when it is created",
    "whether a pod goes to Fargate is not known",
  ),
  nodePatch: ({ address }: Resource): Doubt =>
    assuming(
      `\`${address}\` has changed the nodes as far as the plan shows before the pod is scheduled`,
      `\`${address}\` changes the nodes' labels or taints`,
    ),
  unknownDriver: (name: string): Doubt => ({
    id: `unknown-driver:${name}`,
    message: { text: `provisioner \`${name}\` is not in the catalog`, describeIn: "drivers" },
    conditions: [{ ...CONDITIONS.driver(name), text: `\`${name}\` is installed and serves the claim` }],
  }),
  attaches: assuming(
    "its volume is a disk that attaches to one node, as most ReadWriteOnce volumes are",
    needsCluster("the kind of volume behind a claim is not known"),
    CONDITIONS.attaches,
  ),
  plainDisk: assuming(
    "the disk is not of a multi-attach type",
    "whether a disk is of a multi-attach type is not known",
  ),
  otherVolumes: assuming(
    settledBy(CLUSTER_FLAGS, "the cluster has no other volume that fits"),
    needsCluster("the cluster's own volumes are not known"),
    CONDITIONS.noOtherVolume,
  ),
  otherClaims: assuming(
    settledBy(CLUSTER_FLAGS, "the cluster has no such claim"),
    needsCluster("a mounted claim is not in the input"),
    CONDITIONS.noClaim,
  ),
  foreignClaim: { ...needsCluster("a mounted claim is not in the input"), conditions: [CONDITIONS.claim] },
  foreignVolume: {
    ...needsCluster("a named volume is not in the input"),
    conditions: [CONDITIONS.volume],
  },
  bound: assuming(settledBy(CLUSTER_FLAGS, "the claim is bound"), "whether a claim is bound is not known"),
  unlikeOrphans: (address?: string): Doubt =>
    doubtAt("a new StatefulSet may not take over orphaned pods whose labels or volumes are not its own", address),
  olderClaims: needsCluster("the claims of a release's installed revision are not known"),
  givenClass: assuming(
    "the claim was given another default class",
    needsCluster("a claim that named no class may have been given another, which cannot change"),
  ),
  assignedClass: assuming(
    settledBy(CLUSTER_FLAGS, "the claim was given the cluster's default class when it was made"),
    needsCluster("the class that a claim was given is not known"),
  ),
  lastApplied: assuming(
    "the installed manifest is what the chart and values in the state make; the snapshot does not show this field",
    "a snapshot does not show a field that an update may change",
  ),
  notAnnotatedByHand: assuming(
    "nobody has annotated the objects by hand, for this install to adopt",
    "whether a release of the same name is installed is not certain",
  ),
  changedJob: assuming(
    "the Job is still there",
    "an upgrade may change the pod template of a Job that is still there, which the API server refuses",
  ),
  forcedVolume: {
    message:
      "`force_update` replaces a bound volume with one that lacks its claim's UID, and the claim can end up Lost",
  },
  laterConsumer: assuming("a pod will use the claim some day", "a claim has no consumer yet"),
  unresolvedName: assuming(
    "names that are unknown until apply refer to other objects",
    "a name is unknown until apply",
  ),
  nodes: {
    ...needsCluster(
      "the cluster's nodes are not known, and the drivers that the classes and volumes name are taken to be installed",
    ),
    conditions: [CONDITIONS.nodes],
  },
  expansion: assuming(
    "the class does not allow expansion",
    needsCluster("whether a growing claim's class allows expansion is not known"),
  ),
  noNodes: { message: "the snapshot has no nodes, so where pods can run is not known" },
  kubeletAdmission: assuming(
    "the named node's labels and taints stay as they are, and its kubelet turns the pod down for them",
    "a pod names a node that its own constraints rule out",
  ),
  usedAsClaimed: assuming(
    "the pod uses the volume in the mode that the claim asks for",
    "a claim and its volume differ in volume mode",
  ),
  stillPending: { id: "still-pending", message: "a claim is Pending already, for no reason that the input shows" },
  hostLabel: assuming(
    settledBy(CLUSTER_FLAGS, "a node's hostname label is its name"),
    needsCluster("the nodes are not known"),
  ),
  newNode: assuming(
    "no node that fits is added, by an autoscaler or otherwise",
    "a pod needs a node that does not exist yet",
  ),
  lateDriver: assuming(
    "the driver is not installed in some other way",
    "a volume's driver is not among those installed",
  ),
  oldCluster: (version: string): Doubt =>
    assuming(`the cluster runs Kubernetes ${version} or later`, "a volume uses a plugin that Kubernetes has removed"),
  volumeZones: { message: { text: "the zones of OpenStack's block storage are not known", pass: ["--volume-zones"] } },
  ignoreVolumeAz: assuming(
    settledBy(["--ignore-volume-az"], "the Cinder driver has `ignore-volume-az = false`, its default"),
    { message: { text: "the Cinder driver's `ignore-volume-az` setting is not known", pass: ["--ignore-volume-az"] } },
  ),
  capacity: { message: "a driver tracks its free capacity, which is not modelled" },
  hiddenReference: assuming(settledBy(["--source"], "the reference comes from this workload"), {
    message: { text: "locals and dynamic blocks are not in the plan", pass: ["--source"] },
  }),
  scheduler: assuming("the pod's own scheduler decides as the default one does", "a pod has a scheduler of its own"),
  unknownVolume: assuming(
    "no volume with values unknown until apply fits",
    "a volume's class, size or labels are unknown until apply",
  ),
  laterLabel: assuming(
    "no driver that this apply installs adds the label to the nodes",
    "a driver that is still to be installed may label the nodes",
  ),
  noStorage: assuming(
    "the nodes stay as they are; the workload has no storage, so this is outside the check",
    "a workload without storage may not find a node",
  ),
  sampled: { message: "there are too many possible orders and placements to try them all, so a sample was tried" },
  attachLimits: {
    message:
      "the nodes have room for all new volumes, but there are too many to try whether an unlucky placement fills those that one pod needs",
  },
  unnamedClaims: { message: "a StatefulSet has too many replicas to list all the claims that it loses" },
  tooLarge: { message: "a workload has too many replicas, or too many node constraints, to follow them all" },
  otherProvider: assuming(
    "the object of that name under another provider configuration is in another cluster",
    "provider configurations may be one cluster or several",
  ),
  boundSince: assuming(
    settledBy(
      CLUSTER_FLAGS,
      "the claim has bound, though the state shows no volume for it, as happens under `-refresh=false`",
    ),
    needsCluster("the state may be stale"),
  ),
  stillUnbound: assuming(
    settledBy(CLUSTER_FLAGS, "the claim is still unbound, though nothing shows that the plan has refreshed its state"),
    needsCluster("the state may be stale"),
  ),
  ofCarrier: (assumption: Sentence): Doubt => assuming(assumption, { message: prefixed("assumed: ", assumption) }),
  ownerOfPods: ({ address }: Resource): Doubt =>
    assuming(`the pods do not go with \`${address}\``, `the pods that hold a deleted claim may go with \`${address}\``),
  unknownDefault: (name: Name): Doubt =>
    assuming(
      `class \`${show(name)}\`, whose annotations are unknown until apply, becomes the default`,
      "a class's annotations are unknown until apply, so it may be the default",
    ),
  maySupply: ({ address }: Resource): Doubt =>
    assuming(
      `\`${address}\`, whose objects are not known, does not supply it`,
      `\`${address}\` may supply an object that seems to be missing`,
    ),
} as const;

export function doubtsOf({ assumption }: { readonly assumption?: Sentence }): readonly Doubt[] {
  return assumption ? [DOUBTS.ofCarrier(assumption)] : NONE;
}

export function assumptionsIn(doubts: readonly Doubt[]): Sentence[] {
  return doubts.flatMap(({ assumption }) => assumption ?? []);
}
