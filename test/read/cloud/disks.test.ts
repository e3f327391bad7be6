import { describe, expect, it } from "vitest";
import { diskOf, entry, kept, unknown } from "./entries";

const AZURE_ID = "/subscriptions/1/resourceGroups/shop/providers/Microsoft.Compute/disks/data";
const mountTarget = kept("aws_efs_mount_target.a", { file_system_id: "fs-1", ip_address: "10.0.0.7" });

describe.each([
  {
    type: "aws_ebs_volume",
    values: { id: "vol-1", availability_zone: "eu-west-1a" },
    zones: ["eu-west-1a"],
    names: ["vol-1", "aws://eu-west-1a/vol-1", "aws:///vol-1"],
    others: ["vol-12"],
  },
  {
    type: "aws_efs_file_system",
    values: { id: "fs-1", availability_zone_name: "eu-west-1a" },
    names: ["fs-1", "fs-1:/a", "fs-1::fsap-2", "efs:fs-1::fsap-2", "fs-1.efs.eu-west-1.amazonaws.com", "10.0.0.7"],
    others: ["fs-12", "fs-2:/fs-1", "10.0.0.8"],
  },
  {
    type: "google_compute_disk",
    values: { project: "p", zone: "us-east1-b", name: "data" },
    zones: ["us-east1-b"],
    names: [
      "data",
      "projects/p/zones/us-east1-b/disks/data",
      "projects/UNSPECIFIED/zones/UNSPECIFIED/disks/data",
      "https://www.googleapis.com/compute/v1/projects/p/zones/us-east1-b/disks/data",
    ],
    others: ["my-data", "projects/p/zones/us-east1-c/disks/data", "projects/q/zones/us-east1-b/disks/data", AZURE_ID],
  },
  {
    type: "google_compute_region_disk",
    values: { region: "us-east1", name: "data", replica_zones: ["projects/p/zones/us-east1-c", "us-east1-b"] },
    zones: ["us-east1-b", "us-east1-c"],
    names: ["data", "projects/p/regions/us-east1/disks/data"],
    others: ["projects/p/zones/us-east1-b/disks/data"],
  },
  {
    type: "google_filestore_instance",
    values: { location: "us-east1-b", name: "files", networks: [{ ip_addresses: ["10.1.0.2"] }] },
    names: ["modeInstance/us-east1-b/files/share", "10.1.0.2"],
    others: ["modeInstance/us-east1-c/files/share", "modeInstance/us-east1-b/other/files", "files"],
  },
  {
    type: "azurerm_managed_disk",
    values: { id: AZURE_ID, location: "westeurope", zone: "2" },
    zones: ["westeurope-2"],
    names: [AZURE_ID, AZURE_ID.toUpperCase()],
    others: [`${AZURE_ID}2`, AZURE_ID.replace("/1/", "/2/")],
  },
  {
    type: "openstack_blockstorage_volume_v3",
    values: { id: "5f1c", availability_zone: "nova" },
    names: ["5f1c"],
    others: ["5f1d"],
  },
])("$type", ({ type, values, zones, names, others }) => {
  const handles = [...names, ...others, ""];

  it("is named by each spelling of its handle, and by no near miss", () => {
    const disk = diskOf(kept(`${type}.a`, values), mountTarget);
    expect(handles.filter(disk.wasNamedBy)).toEqual(names);
    expect(handles.filter(disk.isNamedBy)).toEqual(names);
    expect(disk.zones).toEqual(zones);
  });

  it("has no name before it is created, or after it is deleted", () => {
    expect(handles.filter(diskOf(entry(`${type}.a`, values)).wasNamedBy)).toEqual([]);
    expect(handles.filter(diskOf(entry(`${type}.a`, values, { action: "delete" })).isNamedBy)).toEqual([]);
  });
});

describe("a disk", () => {
  const replaced = (before, after) => diskOf(entry("aws_ebs_volume.a", after, { action: "replace", before }));

  it("loses its id when it is replaced", () => {
    const disk = replaced({ id: "vol-1" }, { id: unknown(), availability_zone: unknown() });
    expect([disk.wasNamedBy("vol-1"), disk.isNamedBy("vol-1"), disk.zones]).toEqual([true, false, undefined]);
  });

  it("is backed up by the setting in the state, not by one added in the same plan", () => {
    expect(replaced({ final_snapshot: true }, { final_snapshot: false }).backedUp).toBe(true);
    expect(replaced({ final_snapshot: false }, { final_snapshot: true }).backedUp).toBe(false);
  });

  it("outlives its resource when Google is told to abandon it", () => {
    const deleted = (policy) =>
      diskOf(entry("google_compute_disk.a", { deletion_policy: policy }, { action: "delete" }));
    expect([deleted("ABANDON").backedUp, deleted("DELETE").backedUp]).toEqual([true, false]);
  });

  it("is known in Azure by group and name before it has an id, and has no zone if it is zone-redundant", () => {
    const values = { id: unknown(), resource_group_name: "shop", name: "data", location: "westeurope", zone: null };
    const disk = diskOf(entry("azurerm_managed_disk.a", values));
    expect([disk.isNamedBy(AZURE_ID), disk.zones]).toEqual([true, undefined]);
  });
});
