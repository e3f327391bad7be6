import type { Json } from "../api";
import { bytes, GIB } from "./bytes";
import { DRIVERS } from "./drivers";
import type { StandIn, Surroundings } from "./stand-in";
import { placeVolume } from "./topology";

const PROVISIONED_BY = "pv.kubernetes.io/provisioned-by";

/** Makes a volume for each claim that the control plane hands to an installed driver, unless the driver refuses. */
export const provisioner: StandIn = (surroundings) =>
  surroundings.mirror
    .all("PersistentVolumeClaim")
    .filter((claim) => !claim.spec.volumeName && !claim.metadata.deletionTimestamp)
    .flatMap((claim) => volumeFor(claim, surroundings) ?? [])
    .filter((volume) => !surroundings.mirror.get("PersistentVolume", volume.metadata.name))
    .map(surroundings.api.create);

/** Deletes the released volumes that an installed driver made, where their policy says so. */
export const reclaimer: StandIn = ({ api, mirror, spec }) =>
  mirror
    .all("PersistentVolume")
    .filter((volume) => volume.status.phase === "Released" && volume.spec.persistentVolumeReclaimPolicy === "Delete")
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .filter(({ metadata }) => spec.drivers.includes(metadata.annotations?.[PROVISIONED_BY]))
    .map(api.delete);

/** Grows the volume of each bound claim that asks for more than it has. */
export const resizer: StandIn = ({ api, mirror, spec }) =>
  mirror.all("PersistentVolumeClaim").flatMap((claim) => {
    const volume = claim.status.phase === "Bound" && mirror.get("PersistentVolume", claim.spec.volumeName);
    const driver = volume?.spec?.csi?.driver;
    if (!spec.drivers.includes(driver) || !DRIVERS[driver].expands) return [];
    if (bytes(claim.spec.resources.requests.storage) <= bytes(claim.status.capacity.storage)) return [];
    const capacity = capacityFor(claim, driver);
    return [api.patch(volume, { spec: { capacity } }), api.patch(claim, { status: { capacity } }, "/status")];
  });

const gibOf = (claim: Json) => Math.ceil(bytes(claim.spec.resources.requests.storage) / GIB);

const capacityFor = (claim: Json, driver: string) =>
  DRIVERS[driver].attaches ? { storage: `${gibOf(claim)}Gi` } : claim.spec.resources.requests;

function volumeFor(claim: Json, surroundings: Surroundings): Json {
  const { namespace, name, uid, annotations = {} } = claim.metadata;
  const { accessModes, volumeMode, selector, storageClassName } = claim.spec;
  const driverName = annotations["volume.kubernetes.io/storage-provisioner"];
  const className = annotations["volume.beta.kubernetes.io/storage-class"] ?? storageClassName;
  const storageClass = surroundings.mirror.get("StorageClass", className);
  if (!storageClass || !surroundings.spec.drivers.includes(driverName)) return undefined;

  const driver = DRIVERS[driverName];
  const parameters = storageClass.parameters ?? {};
  const refused = driver.refuses({
    manyWriters: accessModes.includes("ReadWriteMany"),
    manyReaders: accessModes.includes("ReadOnlyMany"),
    block: volumeMode === "Block",
    gib: gibOf(claim),
    parameters,
  });
  const places = placeVolume(claim, storageClass, driverName, surroundings);
  if (refused || (selector && !driver.ignoresSelector) || !places) return undefined;

  const id = `pvc-${uid}`;
  const nodeSelectorTerms = places.map((place) => ({
    matchExpressions: [{ key: driver.topologyKeys?.[0], operator: "In", values: [place] }],
  }));
  return {
    kind: "PersistentVolume",
    metadata: { name: id, annotations: { [PROVISIONED_BY]: driverName } },
    spec: {
      accessModes,
      volumeMode,
      capacity: capacityFor(claim, driverName),
      storageClassName: className,
      persistentVolumeReclaimPolicy: storageClass.reclaimPolicy,
      claimRef: { apiVersion: "v1", kind: "PersistentVolumeClaim", namespace, name, uid },
      ...(places.length > 0 && { nodeAffinity: { required: { nodeSelectorTerms } } }),
      ...(driver.hostPath
        ? { hostPath: { path: `/mnt/provisioned/${id}` } }
        : { csi: { driver: driverName, volumeHandle: id, volumeAttributes: parameters } }),
    },
  };
}
