import { asText, dig, type JsonObject } from "../util/json";

/** A storage system that runs in the cluster, whose controller makes objects that no manifest holds. */
export interface StorageSystem {
  readonly name: string;
  /** Whatever brings one of these objects installs it. Each is `Kind/name`, and the first that is found counts. */
  readonly installedBy: readonly string[];
  /** The ConfigMap of its settings, among the same resource's objects. */
  readonly settings?: string;
  /** The CSI drivers that its controller registers, unless a setting is `false`. */
  readonly drivers: readonly { readonly name: string; readonly switch?: string }[];
  /** The setting that stands before each driver's name, and whose default is the namespace. */
  readonly driverPrefix?: string;
  /** The ConfigMap, and its key, that hold a StorageClass which its controller makes. */
  readonly storageClass?: { readonly configMap: string; readonly key: string };
  /** The name of a class of its first driver, with no settings, that its controller makes where there is none. */
  readonly staticClass?: string;
  /** Uninstalling its release erases every volume. */
  readonly erasesOnUninstall?: Erasure;
  readonly source?: string;
}

export interface Erasure {
  /** The name of its chart, which tells the release where that is not rendered. */
  readonly chart?: string;
  /** The release's value, with dots, without which the uninstall fails and erases nothing. */
  readonly confirmedBy?: string;
  /** How that value shows in a line of its settings, which holds for a subchart too. */
  readonly confirmedInSettings?: RegExp;
}

export const CEPH_CLUSTER_CHART = "rook-ceph-cluster";
export const LONGHORN_STATIC_CLASS = "longhorn-static";

export const STORAGE_SYSTEMS: readonly StorageSystem[] = [
  {
    name: "Longhorn",
    installedBy: ["ConfigMap/longhorn-default-setting", "Deployment/longhorn-driver-deployer"],
    settings: "longhorn-default-setting",
    drivers: [{ name: "driver.longhorn.io" }],
    storageClass: { configMap: "longhorn-storageclass", key: "storageclass.yaml" },
    staticClass: LONGHORN_STATIC_CLASS,
    erasesOnUninstall: {
      chart: "longhorn",
      confirmedBy: "defaultSettings.deletingConfirmationFlag",
      confirmedInSettings: /^\s*deleting-confirmation-flag: *["']?true\b/,
    },
    source:
      "longhorn/charts charts/longhorn/templates; longhorn/longhorn-manager controller/kubernetes_configmap_controller.go, setting_controller.go, uninstall_controller.go",
  },
  {
    name: "Rook",
    installedBy: ["Deployment/rook-ceph-operator"],
    settings: "rook-ceph-operator-config",
    drivers: [
      { name: "rbd.csi.ceph.com", switch: "ROOK_CSI_ENABLE_RBD" },
      { name: "cephfs.csi.ceph.com", switch: "ROOK_CSI_ENABLE_CEPHFS" },
    ],
    driverPrefix: "CSI_DRIVER_NAME_PREFIX",
    source: "rook/rook deploy/charts/rook-ceph/templates; Documentation/CRDs/Cluster/ceph-cluster-crd.md",
  },
];

/** A team's own entry takes the place of a built-in one of its name. */
export function withOwnSystems(own: readonly StorageSystem[]): StorageSystem[] {
  return [...own, ...STORAGE_SYSTEMS.filter(({ name }) => !own.some((system) => system.name === name))];
}

/** kubernetes-sigs/nfs-ganesha-server-and-external-provisioner charts/nfs-server-provisioner/templates */
export const NFS_SERVER = {
  name: "the NFS server",
  chart: "nfs-server-provisioner",
  /** Of its container: the argument that names the provisioner, and where the volumes are. */
  argument: /^--?provisioner=(.+)$/,
  folder: "/export",
  /** The release's value, with dots, without which that folder is an `emptyDir`. */
  persistedBy: "persistence.enabled",
  provisionerOf(release: string, values: JsonObject): string {
    const name = asText(values.nameOverride) || this.chart;
    const fullName = asText(values.fullnameOverride) || (release.includes(name) ? release : `${release}-${name}`);
    const usual = this.usualProvisioner(fullName.slice(0, 63).replace(/-$/, ""));
    return asText(dig(values, "storageClass", "provisionerName")) || usual;
  },
  usualProvisioner: (statefulSet: string): string => `cluster.local/${statefulSet}`,
  /** A snapshot keeps no arguments, so there a pod's `chart` label tells a server. */
  runsIn(chartLabel: unknown): boolean {
    return typeof chartLabel === "string" && chartLabel.startsWith(`${this.chart}-`);
  },
  /** pkg/volume/provision.go names a volume's folder after the volume. */
  exports(volume: unknown, path: unknown): boolean {
    return typeof volume === "string" && path === `${this.folder}/${volume}`;
  },
};

/** Where local-path is told to keep its volumes on a file system that every node has mounted. */
export const LOCAL_PATH_CONFIG = {
  configMap: "local-path-config",
  key: "config.json",
  sharedSetting: "sharedFileSystemPath",
};

/** The ConfigMaps that say something about storage. A chart's others are not even parsed. */
export function configMapsOf(systems: readonly StorageSystem[]): string[] {
  const names = systems.flatMap(({ installedBy, settings, storageClass }) => [
    ...installedBy.map((object) => /^ConfigMap\/(.+)/.exec(object)?.[1]),
    settings,
    storageClass?.configMap,
  ]);
  return [...names, LOCAL_PATH_CONFIG.configMap].filter((name) => name !== undefined);
}
