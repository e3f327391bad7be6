import type { ShippedClass } from "../../catalog/platforms";
import type { VolumeSource } from "../../model/objects";
import { known } from "../../model/unknown";
import type { AddOn, Cloud, CloudPlan, ClusterFacts, ClusterParts } from "./cloud";
import { AGENT_POOLS, readPool, reimagingOfAll, zoneLabels } from "./azure-node-pools";
import type { Value } from "../../terraform/values/value";
import { allKnown } from "./names";

const BLOB_DRIVER = "blob.csi.azure.com";

/** By their settings in `storage_profile`. Each is on unless it is turned off. */
const SHIPPED_DRIVERS = { disk_driver_enabled: "disk.csi.azure.com", file_driver_enabled: "file.csi.azure.com" };

const BLOB_ADD_ON: AddOn = {
  driver: BLOB_DRIVER,
  path: ["storage_profile", 0, "blob_driver_enabled"],
  classes: ["azureblob-fuse-premium", "azureblob-nfs-premium"].map((name): ShippedClass => ({
    name,
    provisioner: BLOB_DRIVER,
    bindingMode: "Immediate",
    expandable: true,
  })),
};

export const AZURE: Cloud = {
  service: {
    clusterType: "azurerm_kubernetes_cluster",
    memberTypes: { azurerm_kubernetes_cluster_node_pool: "kubernetes_cluster_id" },
    describe,
    pools: AGENT_POOLS,
  },
  disks: {
    azurerm_managed_disk: {
      matcher: diskMatcher,
      // A zone-redundant disk has no `zone`.
      zones: (disk) => zoneLabels(disk.at("location"), allKnown([disk.at("zone").text])),
    },
  },
};

function describe({ cluster, values, members }: ClusterParts, plan: CloudPlan): ClusterFacts {
  const location = values.at("location");
  const profile = values.at("storage_profile", 0);
  const provisioning = values.at("node_provisioning_profile", 0, "mode");
  const group = values.at("node_resource_group").text;
  const reimaging = cluster && reimagingOfAll(cluster);
  return {
    platform: "aks",
    pools: [
      ...(cluster && values.at("default_node_pool").length > 0
        ? [readPool(cluster, ["default_node_pool", 0], location, plan)]
        : []),
      ...members.map((entry) => readPool(entry, [], location, plan)),
    ].map((pool) => ({ ...pool, recreatedBy: pool.recreatedBy ?? reimaging })),
    nodeMarker: group === undefined ? undefined : { label: "kubernetes.azure.com/cluster", value: group },
    deletesDisk: (source) => !source || isInGroup(source, group),
    autoscales: provisioning.text === "Auto",
    addOns: profile.mayBeOn("blob_driver_enabled") ? [BLOB_ADD_ON] : [],
    removedDrivers: Object.entries(SHIPPED_DRIVERS)
      .filter(([setting]) => profile.at(setting).flag === false)
      .map(([setting, driver]) => ({ driver, path: ["storage_profile", 0, setting] })),
  };
}

/**
 * AKS deletes its node resource group with the cluster, and the drivers put their disks and storage accounts there
 * unless a class names another. A disk's handle is its resource id; a share's is `GROUP#ACCOUNT#SHARE…`.
 */
function isInGroup({ driver, handle }: VolumeSource, nodeGroup: string | undefined): boolean {
  const text = known(handle) ?? "";
  const isShare = known(driver)?.endsWith(".csi.azure.com") && text.includes("#");
  const group = (isShare ? text.split("#")[0] : /\/resourceGroups\/([^/]+)\//i.exec(text)?.[1])?.toLowerCase();
  return (
    group !== undefined && (group === "" || (nodeGroup ? group === nodeGroup.toLowerCase() : group.startsWith("mc_")))
  );
}

/** The disk's resource id, in any case. Of a new disk's id, only the subscription is not known yet. */
function diskMatcher(disk: Value): (handle: string) => boolean {
  const [id, group, name] = ["id", "resource_group_name", "name"].map((attribute) => disk.at(attribute).text);
  const ending = id ?? (group && name && `/resourceGroups/${group}/providers/Microsoft.Compute/disks/${name}`);
  const lowerEnding = ending?.toLowerCase();
  return (handle) => lowerEnding !== undefined && handle.toLowerCase().endsWith(lowerEnding);
}
