import type { Json } from "../api";
import { keyOf } from "../mirror";
import { Random } from "../random";
import { CINDER, DRIVERS, LOCAL_PATH } from "./drivers";
import type { Surroundings } from "./stand-in";

/**
 * The values of the driver's topology key from which a new volume can be reached: none for a volume that is
 * reached from everywhere, and undefined where the driver cannot place it.
 */
export function placeVolume(claim: Json, storageClass: Json, driver: string, { mirror, spec }: Surroundings) {
  const keys = DRIVERS[driver].topologyKeys;
  if (!keys) return [];
  const placeOf = (node: Json): string => node.metadata.labels[keys[0]];
  const node = mirror.get("Node", claim.metadata.annotations["volume.kubernetes.io/selected-node"]);
  if (driver === LOCAL_PATH) return node && [placeOf(node)];

  const allowed: string[] | undefined = storageClass.allowedTopologies
    ?.flatMap((term: Json) => term.matchLabelExpressions)
    .flatMap(({ key, values }: Json) => (keys.includes(key) ? values : []));
  const requisite = [...new Set(allowed ?? mirror.all("Node").map(placeOf))].filter(Boolean).sort();
  const preferred = node ? placeOf(node) : new Random(`${spec.seed}:${keyOf(claim)}`).pick(requisite);
  if (!requisite.includes(preferred)) return undefined;
  if (driver !== CINDER) return [preferred];

  const { volumeZones, ignoreVolumeAz } = spec.cinder ?? { volumeZones: ["nova"], ignoreVolumeAz: false };
  const zone: string = storageClass.parameters?.availability ?? preferred;
  if (!volumeZones.includes(zone)) return undefined;
  return ignoreVolumeAz ? requisite : [zone];
}
