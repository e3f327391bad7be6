import type { VolumeSource } from "../model/storage";
import { isUnknown, type Knowable, type Name, UNKNOWN } from "../model/unknown";
import { NONE } from "../util/collections";
import { asText } from "../util/json";
import {
  type Fields,
  flag,
  map,
  nameOf,
  object,
  optional,
  type ParsedFields,
  type Schema,
  text,
  unread,
} from "./schema";

/** Each volume source, with the fields that together name its disk. */
const HANDLES: Readonly<Record<string, readonly string[]>> = {
  csi: ["volumeHandle"],
  nfs: ["server"],
  awsElasticBlockStore: ["volumeID"],
  gcePersistentDisk: ["pdName"],
  azureDisk: ["diskURI"],
  cinder: ["volumeID"],
  iscsi: ["iqn"],
  rbd: ["pool", "image"],
  vsphereVolume: ["volumePath"],
};
export const handleFieldsOf = (type: string): readonly string[] => HANDLES[type] ?? NONE;

const WITHOUT_HANDLE =
  "hostPath local azureFile cephfs fc flexVolume flocker glusterfs photonPersistentDisk portworxVolume quobyte scaleIO storageos";

/** Whatever else says where a disk or a share is. */
const LOCATION_FIELDS = "path shareName monitors pdID volume volumeName datasetName datasetUUID lun wwids";

/** The attributes that say where a CSI volume is. Others can hold credentials. */
const LOCATION_ATTRIBUTE = /^(server|share|sharename|subdir|source|ip|volume|path|bucket|bucketname)$/i;

const each = <T>(names: readonly string[], schemaOf: (name: string) => T): Record<string, T> =>
  Object.fromEntries(names.map((name) => [name, schemaOf(name)]));

const COMMON = {
  driver: text,
  readOnly: flag,
  volumeAttributes: map((key, value) => (LOCATION_ATTRIBUTE.test(key) ? value : undefined)),
};

const LOCATION = each(LOCATION_FIELDS.split(" "), () => unread);
const disk = nameOf("disk");

const SECRET_REFS = [
  "controllerExpandSecretRef",
  "controllerPublishSecretRef",
  "nodeStageSecretRef",
  "nodePublishSecretRef",
];

/** Of a reference to a secret, only that it is there is read or kept. */
const OWN_FIELDS: Readonly<Record<string, Fields>> = {
  csi: each(SECRET_REFS, () => optional(object({}))),
  hostPath: { type: text, path: text },
  nfs: { path: text },
};

type Sources = Readonly<Record<string, Schema<Knowable<ParsedFields<typeof COMMON>> | undefined>>>;

function sourcesOf(types: readonly string[]): Sources {
  return each(types, (type) =>
    optional(object({ ...each(handleFieldsOf(type), () => disk), ...LOCATION, ...OWN_FIELDS[type], ...COMMON })),
  );
}

export const VOLUME_SOURCES = sourcesOf([...Object.keys(HANDLES), ...WITHOUT_HANDLE.split(" ")]);

/** A pod's own sources that only one pod, or one node, can hold. */
export const INLINE_DISKS = sourcesOf("gcePersistentDisk awsElasticBlockStore azureDisk cinder iscsi rbd".split(" "));

/** Those of `sources` that a volume's spec, or a pod's volume, has. */
export function decodeSources(parent: object, sources: Sources): Knowable<VolumeSource>[] {
  const found: Knowable<VolumeSource>[] = [];
  for (const type of Object.keys(parent)) {
    const json = Object.hasOwn(sources, type) ? (parent as ParsedFields<Sources>)[type] : undefined;
    if (json === undefined) continue;
    if (isUnknown(json)) return [UNKNOWN];
    const own: Readonly<Record<string, unknown>> = json;
    const parts = handleFieldsOf(type).map((field) => own[field] as Name | undefined);
    found.push({
      type,
      driver: json.driver,
      handle: parts.find(isUnknown) ?? (parts.join("/") || undefined),
      attributes: json.volumeAttributes,
      readOnly: json.readOnly ?? false,
      secretRefs: type === "csi" ? SECRET_REFS.filter((field) => own[field] !== undefined) : undefined,
      mustExist: Boolean(own.type) && own.type !== "DirectoryOrCreate",
      path: asText(own.path),
    });
  }
  return found;
}
