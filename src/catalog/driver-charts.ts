import { dig, type JsonObject } from "../util/json";

/** The CSI driver that each project's own Helm chart installs, by the `name` in the `Chart.yaml` of its repository. */
export const DRIVER_CHARTS: ReadonlyMap<string, string> = new Map([
  ["aws-ebs-csi-driver", "ebs.csi.aws.com"],
  ["aws-efs-csi-driver", "efs.csi.aws.com"],
  ["aws-fsx-csi-driver", "fsx.csi.aws.com"],
  ["aws-mountpoint-s3-csi-driver", "s3.csi.aws.com"],
  ["azuredisk-csi-driver", "disk.csi.azure.com"],
  ["azurefile-csi-driver", "file.csi.azure.com"],
  ["blob-csi-driver", "blob.csi.azure.com"],
  ["ceph-csi-cephfs", "cephfs.csi.ceph.com"],
  ["ceph-csi-rbd", "rbd.csi.ceph.com"],
  ["csi-driver-nfs", "nfs.csi.k8s.io"],
  ["csi-driver-smb", "smb.csi.k8s.io"],
  ["hcloud-csi", "csi.hetzner.cloud"],
  ["longhorn", "driver.longhorn.io"],
  ["linode-blockstorage-csi-driver", "linodebs.csi.linode.com"],
  ["lvm-localpv", "local.csi.openebs.io"],
  ["openstack-cinder-csi", "cinder.csi.openstack.org"],
  ["topolvm", "topolvm.io"],
  ["zfs-localpv", "zfs.csi.openebs.io"],
]);

/** Where a project's own manifests install a driver, and nothing else is. */
export const USUAL_NAMESPACES: ReadonlyMap<string, string> = new Map([["driver.longhorn.io", "longhorn-system"]]);

/** The driver whose `volumeDefinition` an uninstall of the chart deletes, since it is among the templates and is not kept. */
export function driverErasedBy(chart: string, values: JsonObject): string | undefined {
  if (chart === "longhorn") return DRIVER_CHARTS.get(chart);
  if (chart !== "topolvm" || dig(values, "crd", "annotations", "helm.sh/resource-policy")) return undefined;
  return values.useLegacy === true ? "topolvm.cybozu.com" : DRIVER_CHARTS.get(chart);
}

/** From a release's `chart`, which can be a name, a folder, an archive or a URL. */
export function chartNameOf(chart = ""): string {
  return chart.slice(chart.lastIndexOf("/") + 1).replace(/-v?\d[\w.+-]*\.tgz$/, "");
}
