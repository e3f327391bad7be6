import type { Driver } from "../driver";
import { CEPHFS_PARAMETERS, RBD_PARAMETERS } from "../parameters/self-hosted";
import { ONE_NODE, SHARE, WRITABLE } from "./traits";

const CEPH_READ_ONLY = "readOnly accessMode is supported only with content source";

const RBD: Driver = {
  name: "rbd.csi.ceph.com",
  csi: true,
  attaches: true,
  filesystemModes: ONE_NODE,
  blockModes: WRITABLE,
  modeRefusal: "multi node access modes are only supported on rbd",
  readOnlyRefusal: CEPH_READ_ONLY,
  parameterRules: RBD_PARAMETERS,
  expandNeedsSecret: true,
  rootOwned: true,
  expands: true,
  dataLocation: "off-node",
  source: "ceph/ceph-csi internal/rbd/controllerserver.go",
};

const CEPHFS: Driver = {
  ...SHARE,
  name: "cephfs.csi.ceph.com",
  filesystemModes: WRITABLE,
  readOnlyRefusal: CEPH_READ_ONLY,
  parameterRules: CEPHFS_PARAMETERS,
  expandNeedsSecret: true,
  source: "ceph/ceph-csi internal/cephfs/validator.go, controllerserver.go",
};

/** Rook puts its namespace in front of the driver's name. Its Ceph can also run on cloud disks, or in another cluster. */
function underRook(driver: Driver): Driver {
  return {
    ...driver,
    name: `rook-ceph.${driver.name}`,
    namePattern: new RegExp(`\\.${driver.name.replaceAll(".", "\\.")}$`),
    dataLocation: "replicated",
    mayBeOffNode: true,
    source: `${driver.source}; rook/rook Documentation/CRDs/Cluster/ceph-cluster-crd.md`,
  };
}

export const REPLICATED_DRIVERS: readonly Driver[] = [
  RBD,
  CEPHFS,
  underRook(RBD),
  underRook(CEPHFS),
  {
    name: "driver.longhorn.io",
    csi: true,
    attaches: true,
    filesystemModes: WRITABLE,
    blockModes: WRITABLE,
    expands: true,
    dataLocation: "replicated",
    rootOwned: true,
    replicas: { parameter: "numberOfReplicas", byDefault: 3 },
    volumeDefinition: "volumes.longhorn.io",
    volumesAreNamespaced: true,
    source: "longhorn/longhorn-manager csi/controller_server.go, controller/volume_controller.go",
  },
];
