// Each set of a resource's replicas becomes a raw StatefulSet, which behaves alike.
import type { Condition, Operator, OperatorVolume, ReplicaSet } from "../../catalog/operator";
import { Operated, UnknownValue } from "../../kinds/raw";
import { NONE } from "../../util/collections";
import { asObject, dig, type JsonObject } from "../../util/json";
import { certain, type Field, fieldsAt, holds, pathTo, rootOf, Unreadable, valueAt } from "./fields";
import { replicaIds } from "./replica-ids";

const MOST_SHARDS = 100;

export interface OperatedSet {
  readonly apiVersion: "apps/v1";
  readonly kind: "StatefulSet";
  readonly metadata: JsonObject;
  readonly spec: JsonObject;
  readonly operated: Operated;
}

/** By name. `null`: another resource describes the set, or it has another name. */
export type OperatedSets = ReadonlyMap<string, OperatedSet | null>;

/** Throws `Unreadable`. @param liveClaims The names of the claims that the cluster shows in the resource's namespace. */
export function setsOf(json: unknown, operator: Operator, liveClaims: () => readonly string[]): OperatedSets {
  const sets = new Map<string, OperatedSet | null>();
  const root = rootOf(json);
  const overriding = operator.overriddenBy?.find((path) => fieldsAt(root, path).some(({ value }) => value !== false));
  if (overriding) throw new Unreadable(`\`${overriding}\` takes the place of its own`);
  for (const set of json ? operator.sets : NONE)
    for (const [index, field] of fieldsAt(root, set.path).entries()) {
      const key = certain(valueAt(field, set.key)) ?? filled(set.defaultKey ?? "", json, { index });
      const shards = Math.min(Number(certain(valueAt(field, set.shards)) ?? 1), MOST_SHARDS);
      for (let shard = 0; shard < shards; shard++) {
        const suffix = shard > 0 && !set.name.includes("{shard}") ? `-shard-${shard}` : "";
        const name = filled(set.name, json, { set: key, shard }) + suffix;
        const isOwn = holds(set.when ?? true, field);
        const raw = isOwn ? statefulSetOf(operator, set, field, { set: key, shard, workload: name }, liveClaims) : null;
        if (raw !== undefined) sets.set(name, raw);
      }
    }
  return sets;
}

/** A name with all its parts but `{i}`. */
function filled(pattern: string, json: unknown, parts: JsonObject): string {
  const metadata = certain(dig(json, "metadata"));
  const partOf = (key: string): unknown =>
    key === "name"
      ? dig(metadata, "name")
      : key.startsWith("label:")
        ? dig(metadata, "labels", key.slice(6))
        : dig(parts, key);
  return pattern.replace(/\{(?!i\})([^}]+)\}/g, (_, key: string) => String(certain(partOf(key)) ?? ""));
}

function statefulSetOf(
  operator: Operator,
  set: ReplicaSet,
  field: Field,
  parts: JsonObject,
  liveClaims: () => readonly string[],
): OperatedSet | undefined {
  const volumes = set.volumes.flatMap((volume) =>
    volumeFields(volume, field).flatMap((own) => {
      const pattern = filled(volume.claim, field.root, { ...parts, volume: keyOf(volume, own) });
      const template = templateOf(volume, own, pattern);
      const deletes = (condition: Condition | undefined): boolean => holds(condition, own, field);
      const deleted = {
        withSet: deletes(operator.deletesClaims),
        onScaleDown: deletes(operator.deletesOnScaleDown),
        whenRemoved: deletes(volume.deletedWhenRemoved),
      };
      return template ? { json: template.json, claim: { ...template.claim, deleted } } : [];
    }),
  );
  const [first] = volumes;
  if (!first) return undefined;
  const policyOf = (when: "withSet" | "onScaleDown"): string =>
    volumes.every(({ claim }) => claim.deleted[when]) ? "Delete" : "Retain";
  const [pod = { ...field, value: undefined }] = fieldsAt(field, set.pod);
  const replicas = valueAt(field, set.replicas);
  const spec = {
    replicas,
    ordinals: { start: set.firstOrdinal },
    podManagementPolicy: set.kind === "Cluster" ? "OrderedReady" : "Parallel",
    persistentVolumeClaimRetentionPolicy: { whenDeleted: policyOf("withSet"), whenScaled: policyOf("onScaleDown") },
    volumeClaimTemplates: volumes.map(({ json }) => json),
    template: {
      spec: {
        nodeSelector: valueAt(pod, "nodeSelector"),
        affinity: { nodeAffinity: valueAt(pod, "affinity.nodeAffinity") ?? valueAt(pod, "nodeAffinity") },
        // The operator's own settings can add any.
        tolerations: [{ operator: "Exists" }],
      },
    },
  };
  const workload = {
    kind: set.kind ?? "StatefulSet",
    of: operator.kind,
    expands: operator.expands ?? false,
    releasesClaims: operator.releasesClaims,
    paths: new Map([["spec.replicas", pathTo(field, set.replicas)]]),
    ids: set.ids && replicaIds(set.ids, first.claim.affixes, liveClaims(), Number(replicas ?? 1)),
  };
  const operated = new Operated(
    workload,
    pod.path,
    volumes.map(({ claim }) => claim),
  );
  const metadata = { name: parts.workload, namespace: dig(field.root, "metadata", "namespace") };
  return { apiVersion: "apps/v1", kind: "StatefulSet", metadata, spec, operated };
}

function keyOf({ key, defaultKey = "", normalizesKey }: OperatorVolume, own: Field): string {
  const text = String(certain(valueAt(own, key)) ?? filled(defaultKey, own.root, {}));
  // A name must begin with a letter or a digit.
  return normalizesKey
    ? text
        .toLowerCase()
        .replace(/^_/, "1")
        .replace(/[^a-z\d]/g, "-")
    : text;
}

function volumeFields(volume: OperatorVolume, set: Field): Field[] {
  const { path, when = true, namedIn, isImplicit, defaultKey } = volume;
  const isNamed = (key: unknown, paths: readonly string[]): boolean =>
    paths.some((at) => fieldsAt(set, at).some(({ value }) => certain(value) === key));
  const written = fieldsAt(set, path).filter(
    (own) => certain(own.value) !== undefined && holds(when, own) && (!namedIn || isNamed(keyOf(volume, own), namedIn)),
  );
  const isReplaced = (): boolean => typeof isImplicit === "object" && isNamed(defaultKey, [isImplicit.unlessIn]);
  return written.length === 0 && isImplicit && !isReplaced()
    ? [{ ...set, path: pathTo(set, path), value: {} }]
    : written;
}

function templateOf(
  volume: OperatorVolume,
  field: Field,
  pattern: string,
): { json: JsonObject; claim: Omit<Operated["claims"][number], "deleted"> } | undefined {
  const base = asObject(certain(valueAt(field, volume.spec)));
  const size = valueAt(field, volume.size) || dig(base, "resources", "requests", "storage") || volume.defaultSize;
  if (/^0+[A-Za-z]*$/.test(String(valueAt(field, volume.size)))) return undefined;
  const inSpec = (own: string | undefined, ...path: string[]): Field["path"] =>
    own ? pathTo(field, own) : pathTo(field, volume.spec, ...path);
  const paths = new Map([
    ["spec.storageClassName", inSpec(volume.class, "storageClassName")],
    ["spec.resources.requests.storage", inSpec(volume.size, "resources", "requests", "storage")],
    ["spec", pathTo(field, volume.spec)],
  ]);
  const spec = {
    ...base,
    accessModes: base.accessModes ?? ["ReadWriteOnce"],
    storageClassName: valueAt(field, volume.class) || base.storageClassName,
    selector: valueAt(field, volume.selector) ?? base.selector,
    // Whether the operator or its webhook refuses a claim without one varies.
    resources: { requests: { storage: size ?? new UnknownValue(pathTo(field, volume.size)) } },
  };
  const affixes = pattern.split("{i}");
  return { json: { metadata: { name: affixes.join("N") }, spec }, claim: { path: field.path, paths, affixes } };
}
