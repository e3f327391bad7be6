import { describe, expect, it } from "vitest";
import { clusterOf, entry, kept, poolOf, unknown } from "./entries";

const cluster = (values) =>
  entry("google_container_cluster.main", {
    name: "main",
    location: "us-east1-b",
    node_locations: unknown(),
    node_pool: unknown(),
    addons_config: unknown(),
    ...values,
  });
const bare = (values = {}) => cluster({ remove_default_node_pool: true, ...values });
const pool = (values, rest = {}) =>
  entry("google_container_node_pool.a", { name: "a", cluster: "main", node_locations: unknown(), ...values }, rest);
const poolNames = ({ pools }) => pools.map(({ labels }) => labels.get("cloud.google.com/gke-nodepool"));

describe("a GKE pool", () => {
  const shuffle = entry("random_shuffle.zones", {});

  it.each([
    ["a zonal cluster", {}, {}, ["us-east1-b"]],
    ["a multi-zonal cluster", { node_locations: ["us-east1-c"] }, {}, ["us-east1-b", "us-east1-c"]],
    ["a regional cluster", { location: "us-east1", node_locations: ["us-east1-c"] }, {}, ["us-east1-c"]],
    ["a region where Google picks", { location: "us-east1" }, {}, undefined],
    ["zones that only apply knows", { node_locations: unknown(shuffle) }, {}, undefined],
    ["its own list", {}, { node_locations: ["us-east1-d"] }, ["us-east1-d"]],
    ["its own unknown list", {}, { node_locations: unknown(shuffle) }, undefined],
  ])("takes its zones from %s", (_, ofCluster, ofPool, zones) => {
    expect(poolOf(bare(ofCluster), pool(ofPool)).zones).toEqual(zones);
  });

  it("has no zones when they are sensitive, or when its cluster is elsewhere", () => {
    const hidden = pool({ node_locations: ["us-east1-d"] }, { afterSensitive: { node_locations: true } });
    expect(poolOf(bare(), hidden).zones).toBeUndefined();
    expect(poolOf(pool({ location: "us-east1-b" })).zones).toBeUndefined();
  });

  it("counts at size zero only if it autoscales", () => {
    expect(clusterOf(bare(), pool({ node_count: 0 })).pools).toEqual([]);
    expect(poolOf(bare(), pool({ node_count: 0, autoscaling: [{}] })).autoscales).toBe(true);
  });

  it("has labels and taints", () => {
    const config = { spot: true, labels: { x: "y" }, taint: [{ key: "k", value: "v", effect: "NO_EXECUTE" }] };
    const { labels, taints } = poolOf(bare(), pool({ node_config: [config] }));
    expect([...labels.keys()]).toEqual(["x", "cloud.google.com/gke-nodepool", "cloud.google.com/gke-spot"]);
    expect(taints).toEqual([{ key: "k", value: "v", effect: "NoExecute" }]);
  });
});

describe("a GKE cluster", () => {
  it("has a default pool unless it removes it", () => {
    expect(poolNames(clusterOf(cluster({}), pool({})))).toEqual(["default-pool", "a"]);
    expect(poolNames(clusterOf(bare({ node_pool: [{ name: "default-pool" }] }), pool({})))).toEqual(["a"]);
  });

  it("does not bring back a deleted pool from its own state", () => {
    const held = kept("google_container_cluster.main", { name: "main", node_pool: [{ name: "a" }, { name: "b" }] });
    expect(poolNames(clusterOf(held, pool({}, { action: "delete" })))).toEqual(["b"]);
  });

  it("gets any node from Autopilot or auto-provisioning", () => {
    expect(clusterOf(cluster({})).autoscales).toBe(false);
    expect(clusterOf(cluster({ cluster_autoscaling: [{ enabled: true }] })).autoscales).toBe(true);
    const autopilot = clusterOf(cluster({ enable_autopilot: true }));
    expect(autopilot).toMatchObject({ autoscales: true, pools: [] });
    expect(autopilot.addedClasses.map(({ name }) => name)).toContain("standard-rwx");
  });

  it("turns drivers on and off", () => {
    expect(clusterOf(cluster({}))).toMatchObject({ addedDrivers: [], removedDrivers: [] });
    const config = {
      gce_persistent_disk_csi_driver_config: [{ enabled: false }],
      gcp_filestore_csi_driver_config: [{ enabled: true }],
      gcs_fuse_csi_driver_config: unknown(),
    };
    expect(clusterOf(cluster({ addons_config: [config] }))).toMatchObject({
      addedDrivers: ["filestore.csi.storage.gke.io"],
      removedDrivers: ["pd.csi.storage.gke.io"],
    });
  });
});
