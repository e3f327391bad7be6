import { HOSTNAME } from "../../model/labels";
import type { Driver } from "../driver";
import { ONE_NODE } from "./traits";

/** A part of one node's LVM volume group or ZFS pool. */
const LOGICAL_VOLUME = { csi: true, attaches: false, dataLocation: "node", scope: "node", expands: true } as const;

const LOCAL_PATH: Driver = {
  name: "rancher.io/local-path",
  namePattern: /^cluster\.local\/.*local-path-provisioner/,
  chart: "local-path-provisioner",
  expands: false,
  csi: false,
  attaches: false,
  filesystemModes: ONE_NODE,
  blockModes: [],
  modeRefusal: "NodePath only supports ReadWriteOnce and ReadWriteOncePod (1.22+) access modes",
  topologyKey: HOSTNAME,
  scope: "node",
  needsNode: true,
  dataLocation: "node",
  source: "rancher/local-path-provisioner provisioner.go, deploy/chart",
};

/** With `sharedFileSystemPath`, it checks nothing, and every node has the volumes. */
export const SHARED_LOCAL_PATH: Driver = {
  ...LOCAL_PATH,
  dataLocation: undefined,
  filesystemModes: undefined,
  ignoresSelector: true,
  topologyKey: undefined,
  scope: undefined,
  needsNode: false,
};

export const NODE_LOCAL_DRIVERS: readonly Driver[] = [
  LOCAL_PATH,
  {
    name: "openebs.io/local",
    expands: false,
    csi: false,
    attaches: false,
    dataLocation: "node",
    filesystemModes: ["ReadWriteOnce"],
    modeRefusal: "Only support ReadWriteOnce access mode",
    topologyKey: HOSTNAME,
    scope: "node",
    needsNode: true,
    dataSources: [],
    source: "openebs/dynamic-localpv-provisioner cmd/provisioner-localpv/app/provisioner.go",
  },
  {
    ...LOGICAL_VOLUME,
    name: "local.csi.openebs.io",
    rootOwned: true,
    snapshotsBlockExpansion: true,
    filesystemModes: ONE_NODE,
    blockModes: ONE_NODE,
    modeRefusal: "only ReadwriteOnce access mode is supported",
    topologyKey: "openebs.io/nodename",
    volumeDefinition: "lvmvolumes.local.openebs.io",
    volumesAreNamespaced: true,
    source: "openebs/lvm-localpv pkg/driver/controller.go, pkg/mgmt/volume/volume.go",
  },
  {
    ...LOGICAL_VOLUME,
    // It checks no mode when it creates a volume.
    name: "zfs.csi.openebs.io",
    topologyKey: "openebs.io/nodeid",
    volumeDefinition: "zfsvolumes.zfs.openebs.io",
    volumesAreNamespaced: true,
    source: "openebs/zfs-localpv pkg/driver/controller.go, pkg/mgmt/volume/volume.go",
  },
  ...["topolvm.io", "topolvm.cybozu.com"].map((name) => ({
    ...LOGICAL_VOLUME,
    name,
    filesystemModes: ONE_NODE,
    blockModes: ONE_NODE,
    modeRefusal: "unsupported access mode",
    topologyKey: `topology.${name}/node`,
    volumeDefinition: `logicalvolumes.${name}`,
    source:
      "topolvm/topolvm constants.go, internal/driver/controller.go, internal/controller/logicalvolume_controller.go",
  })),
  {
    name: "microk8s.io/hostpath",
    csi: false,
    attaches: false,
    dataLocation: "node",
    ignoresSelector: true,
    source: "canonical/microk8s-core-addons addons/hostpath-storage/storage.yaml",
  },
  {
    name: "k8s.io/minikube-hostpath",
    csi: false,
    attaches: false,
    ignoresSelector: true,
    dataLocation: "node",
    source: "kubernetes/minikube pkg/storage/storage_provisioner.go",
  },
  {
    name: "docker.io/hostpath",
    csi: false,
    attaches: false,
    ignoresSelector: true,
    dataLocation: "node",
    source: "published cluster output",
  },
];
