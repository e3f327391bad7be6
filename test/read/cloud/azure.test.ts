import { describe, expect, it } from "vitest";
import { clusterOf, entry, poolOf } from "./entries";

const cluster = (values = {}) =>
  entry("azurerm_kubernetes_cluster.main", { name: "main", location: "West Europe", ...values });
const pool = (values) =>
  entry("azurerm_kubernetes_cluster_node_pool.a", {
    name: "a",
    kubernetes_cluster_id: "/x/managedClusters/Main",
    ...values,
  });

describe("an AKS pool", () => {
  it("has zones only with its cluster's region", () => {
    expect(poolOf(cluster(), pool({ zones: ["2", "1"] })).zones).toEqual(["westeurope-1", "westeurope-2"]);
    expect(poolOf(cluster(), pool({ zones: null })).zones).toBeUndefined();
    expect(poolOf(pool({ zones: ["1"] })).zones).toBeUndefined();
  });

  it("has its own taints and those that AKS adds, once each", () => {
    const spot = "kubernetes.azure.com/scalesetpriority";
    const { taints, labels } = poolOf(
      pool({ priority: "Spot", node_taints: ["a:NoExecute", `${spot}=spot:NoSchedule`] }),
    );
    expect(taints).toEqual([
      { key: "a", value: "", effect: "NoExecute" },
      { key: spot, value: "spot", effect: "NoSchedule" },
    ]);
    expect([labels.get(spot), labels.get("agentpool")]).toEqual(["spot", "a"]);
  });

  it.each(["auto_scaling_enabled", "enable_auto_scaling"])("counts at size zero only with %s", (setting) => {
    expect(clusterOf(pool({ node_count: 0, [setting]: false })).pools).toEqual([]);
    expect(poolOf(pool({ node_count: 0, [setting]: true })).autoscales).toBe(true);
  });
});

describe("an AKS cluster", () => {
  it("turns drivers on and off", () => {
    const profile = { disk_driver_enabled: false, file_driver_enabled: true, blob_driver_enabled: true };
    expect(clusterOf(cluster({ storage_profile: [profile] }))).toMatchObject({
      addedDrivers: ["blob.csi.azure.com"],
      removedDrivers: ["disk.csi.azure.com"],
    });
    expect(clusterOf(cluster())).toMatchObject({ addedDrivers: [], removedDrivers: [], autoscales: false });
  });

  it("gets any node from auto-provisioning", () => {
    expect(clusterOf(cluster({ node_provisioning_profile: [{ mode: "Auto" }] })).autoscales).toBe(true);
  });
});
