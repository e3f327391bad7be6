import type { KubeObject } from "../model/objects";
import { known } from "../model/unknown";

interface AddOnObjects {
  readonly deployments?: readonly string[];
  readonly daemonSets?: readonly string[];
  readonly classes?: readonly string[];
}

/** What a cloud's add-on installs beside the CSIDriver, by driver. EKS builds its add-ons from the drivers' own charts. */
const ADD_ON_OBJECTS: ReadonlyMap<string, AddOnObjects> = new Map([
  [
    "ebs.csi.aws.com",
    {
      deployments: ["ebs-csi-controller"],
      daemonSets: ["ebs-csi-node", "ebs-csi-node-windows"],
      classes: ["ebs-csi-default-sc"],
    },
  ],
  ["efs.csi.aws.com", { deployments: ["efs-csi-controller"], daemonSets: ["efs-csi-node"] }],
  ["fsx.csi.aws.com", { deployments: ["fsx-csi-controller"], daemonSets: ["fsx-csi-node"] }],
  ["s3.csi.aws.com", { daemonSets: ["s3-csi-node"] }],
  ["disk.csi.azure.com", { daemonSets: ["csi-azuredisk-node", "csi-azuredisk-node-win"] }],
  ["file.csi.azure.com", { daemonSets: ["csi-azurefile-node", "csi-azurefile-node-win"] }],
  ["blob.csi.azure.com", { daemonSets: ["csi-blob-node"] }],
]);

/** Whether the cloud deletes the object of this name when it takes the driver away. */
export function goesWithDriver(object: KubeObject, driver: string): boolean {
  const name = known(object.name) ?? "";
  if (object.kind === "CSIDriver") return name === driver;
  const { deployments, daemonSets, classes } = ADD_ON_OBJECTS.get(driver) ?? {};
  if (object.kind === "StorageClass") return classes?.includes(name) ?? false;
  if (object.kind !== "Workload") return false;
  const names = object.apiKind === "Deployment" ? deployments : object.apiKind === "DaemonSet" ? daemonSets : undefined;
  return names?.includes(name) ?? false;
}
