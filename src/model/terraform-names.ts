import type { Path } from "./resource";

/** Where the typed resources do not simply write the API's name in snake case. */
const IRREGULAR = new Map(
  Object.entries({
    provisioner: "storage_provisioner",
    containers: "container",
    ports: "port",
    volumeMounts: "volume_mount",
    volumes: "volume",
    tolerations: "toleration",
    topologySpreadConstraints: "topology_spread_constraint",
    nodeSelectorTerms: "node_selector_term",
    volumeClaimTemplates: "volume_claim_template",
    cephfs: "ceph_fs",
    diskURI: "data_disk_uri",
    monitors: "ceph_monitors",
    image: "rbd_image",
    pool: "rbd_pool",
    limits: "limit",
  }),
);

/** Fields that are maps in a typed resource. Their keys are the user's, and any other object is a block. */
export const MAP_FIELDS: ReadonlySet<string> = new Set(
  "labels annotations matchLabels nodeSelector requests capacity parameters volumeAttributes hard min max".split(" "),
);

/** A field's name in the kubernetes provider's typed resources. */
export function typedName(apiName: string): string {
  return IRREGULAR.get(apiName) ?? apiName.replace(/[A-Z]+/g, (capitals) => `_${capitals.toLowerCase()}`);
}

export function typedPath(apiPath: Path): Path {
  return apiPath.map((step, index) =>
    typeof step === "number" || MAP_FIELDS.has(String(apiPath[index - 1])) ? step : typedName(step),
  );
}
