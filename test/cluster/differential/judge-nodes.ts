import type { Report } from "../../../src";
import type { Json } from "../harness/api";
import { keyOf } from "../harness/mirror";
import { admits } from "../harness/stand-ins/node-selector";
import { falseErrorsOf, idOf, judgeDataLoss, type Judgement } from "./judge";
import { claimsOf, itemsOf, type NodeTrial } from "./recording";

type Snapshots = Pick<NodeTrial, "snapshot" | "after" | "restarted" | "undone">;

const podsIn = (snapshot: Json, phase: string) =>
  itemsOf(snapshot, "Pod").filter(({ status }) => status.phase === phase);

const ownerOf = ({ metadata }: Json): string | undefined => metadata.ownerReferences?.[0].uid;

const ofOwner = (owner: string | undefined, snapshot: Json, phase: string) =>
  podsIn(snapshot, phase).filter((pod) => ownerOf(pod) === owner && claimsOf(pod).length > 0);

/** The pods that ran, and whose controller now runs fewer and has one waiting. They are grouped by controller. */
function strandedPods(before: Json, after: Json): Json[][] {
  return [...new Set(podsIn(before, "Running").flatMap((pod) => ownerOf(pod) ?? []))]
    .filter((owner) => ofOwner(owner, after, "Running").length < ofOwner(owner, before, "Running").length)
    .filter((owner) => ofOwner(owner, after, "Pending").length > 0)
    .map((owner) => ofOwner(owner, before, "Running"));
}

/** The claims whose volume was deleted, or was on a node that is gone. A host path without affinity is on its cluster's one node. */
function lostClaims(before: Json, after: Json): string[] {
  const remaining = itemsOf(after, "Node").map(keyOf);
  const volumes = itemsOf(after, "PersistentVolume").map(keyOf);
  // An ephemeral volume is meant to go with its pod.
  const ephemeral = itemsOf(before, "PersistentVolumeClaim")
    .filter(({ metadata }) => metadata.ownerReferences?.[0].kind === "Pod")
    .map(({ spec }) => spec.volumeName);
  return itemsOf(before, "PersistentVolume")
    .filter(({ status }) => status.phase === "Bound")
    .filter((volume) => {
      const { spec } = volume;
      if (ephemeral.includes(keyOf(volume))) return false;
      if (spec.persistentVolumeReclaimPolicy === "Delete" && !volumes.includes(keyOf(volume))) return true;
      if (!spec.local && !spec.hostPath) return false;
      const holders = itemsOf(before, "Node").filter((node) => admits(spec.nodeAffinity?.required, node));
      return holders.length > 0 && holders.every((node) => !remaining.includes(keyOf(node)));
    })
    .map(({ spec }) => keyOf({ metadata: spec.claimRef }));
}

/** Holds the report on a change of node pools against what became of one set-up's pods and volumes. */
export function judgeNodeChange(report: Report, { snapshot, after, restarted, undone }: Snapshots): Judgement[] {
  const warnedOf = report.findings.flatMap(({ severity, affects }) => (severity === "note" ? [] : affects.map(idOf)));
  const announced =
    (kind: string) =>
    (pods: Json[]): Judgement => ({
      result: pods.flatMap(claimsOf).some((id) => warnedOf.includes(id)) ? "right" : "unannounced",
      kind,
      subject: keyOf(pods[0]),
      isHarm: true,
    });
  const dataLost = lostClaims(snapshot, after);
  const stranded = strandedPods(snapshot, after);
  // Nothing brings back a pod that has no controller.
  const lostBarePod = podsIn(snapshot, "Running").some(
    (pod) => !ownerOf(pod) && !podsIn(after, "Running").map(keyOf).includes(keyOf(pod)),
  );
  // A restart is the harness's doing. The nodes have a part in its failure only if the old ones take a pod back.
  const isDueToNodes = ([pod]: Json[]) =>
    ofOwner(ownerOf(pod), undone, "Running").length > ofOwner(ownerOf(pod), restarted, "Running").length;
  return [
    ...judgeDataLoss(report, { apply: "succeeded", claims: {}, dataLost }),
    ...stranded.map(announced("pod: stranded")),
    ...strandedPods(after, restarted).filter(isDueToNodes).map(announced("pod: stranded at its restart")),
    ...(dataLost.length + stranded.length === 0 && !lostBarePod ? falseErrorsOf(report) : []),
  ];
}
