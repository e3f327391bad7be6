import { isModelled, objectsIn, SNAPSHOT_KINDS } from "../kinds";
import type { Doubt } from "../model/doubt";
import { InputError } from "../util/input-error";
import { asArray, asObject, asText, dig, type JsonObject } from "../util/json";

export interface Snapshot {
  readonly objects: readonly unknown[];
  /** The API's kinds of which it holds every object. */
  readonly closed: ReadonlySet<string>;
  /** The kubeconfig context that it was read from. */
  readonly context?: string;
  /** The API server's, or else a kubelet's. */
  readonly kubeVersion?: string;
  /** Each `group/version`, and each `group/version/Kind`. */
  readonly apiVersions: readonly string[];
}

export const SNAPSHOT_KIND = "PvcPreflightSnapshot";
export const SNAPSHOT_VERSION = 1;

/** What the documented `kubectl get` lists. A list with CSINodes came from it, so its empty kinds are closed too. */
const DOCUMENTED_KINDS: readonly string[] = [
  "Node",
  "StorageClass",
  "CSIDriver",
  "CSINode",
  "PersistentVolume",
  "PersistentVolumeClaim",
  "Pod",
  "ResourceQuota",
  "LimitRange",
];
const KINDS = SNAPSHOT_KINDS.map(({ kind }) => kind);

export function readSnapshot(json: unknown, notChecked: Doubt[]): Snapshot {
  const documents = (Array.isArray(json) ? json : [json]).map(asObject);
  if (documents.length === 0 || documents.some(({ kind, items }) => typeof kind !== "string" && !Array.isArray(items)))
    throw new InputError(
      "the cluster file is neither a snapshot nor a list of Kubernetes objects",
      "pvc-preflight snapshot > cluster.json",
    );

  const objects: JsonObject[] = [];
  const closed = documents.flatMap((document) => closedKinds(document, collect(document, objects), notChecked));
  const header = documents.find(({ kind }) => kind === SNAPSHOT_KIND);
  const kubelet = dig(
    objects.find(({ kind }) => kind === "Node"),
    "status",
    "nodeInfo",
    "kubeletVersion",
  );
  return {
    objects,
    context: asText(header?.context),
    kubeVersion: /^v?\d+\.\d+\.\d+(-[\w.-]+)?/.exec(String(header?.kubeVersion ?? kubelet))?.[0],
    apiVersions: asArray(header?.apiVersions)
      .map(String)
      .filter((name) => /^\w[\w./-]*$/.test(name)),
    closed: new Set(closed),
  };
}

/** Adds the document's objects of the kinds that are modelled. Returns every kind that it holds. */
function collect(document: JsonObject, objects: JsonObject[]): Set<unknown> {
  const held = new Set<unknown>();
  // The first snapshots kept only some of a class's parameters, so that a missing one says nothing.
  const isAbridged = document.kind === SNAPSHOT_KIND && document.parameters !== "all";
  objectsIn(document).forEach((json) => {
    const item = asObject(json);
    const { kind } = item;
    held.add(kind);
    if (isModelled(item) || !kind) objects.push(isAbridged && kind === "StorageClass" ? { ...item, isAbridged } : item);
  });
  return held;
}

function closedKinds(document: JsonObject, held: ReadonlySet<unknown>, notChecked: Doubt[]): string[] {
  if (document.kind !== SNAPSHOT_KIND)
    return KINDS.filter((kind) => held.has(kind) || (held.has("CSINode") && DOCUMENTED_KINDS.includes(kind)));
  if (document.formatVersion !== SNAPSHOT_VERSION)
    throw new InputError(
      `the snapshot's format version is not ${SNAPSHOT_VERSION}, the only one that this release reads`,
      "upgrade pvc-preflight, or take the snapshot again",
    );
  const refused = KINDS.filter((kind) => asArray(document.refused).includes(kind));
  if (refused.length > 0) notChecked.push({ message: `the snapshot was not allowed to read ${refused.join(", ")}` });
  return KINDS.filter((kind) => asArray(document.kinds).includes(kind));
}
