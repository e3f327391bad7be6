import { CINDER, EBS, GCE_PD, LOCAL_PATH, NFS, type ClusterSpec } from "./harness";

/** One cluster that suits all of examples/. Its default class is there to catch a claim that slips through to it. */
export const EXAMPLE_CLUSTER: ClusterSpec = {
  nodes: [
    { name: "worker-1", zone: "Zone1" },
    { name: "worker-2", zone: "Zone2" },
    { name: "worker-3", zone: "Zone2" },
  ],
  drivers: [LOCAL_PATH, CINDER, GCE_PD],
  classes: [{ name: "standard", provisioner: LOCAL_PATH, volumeBindingMode: "WaitForFirstConsumer", isDefault: true }],
  cinder: { volumeZones: ["nova"], ignoreVolumeAz: true },
};

/** The cluster of the rule pages, which docs/rules/README.md describes. */
export const PAGE_CLUSTER: ClusterSpec = {
  nodes: [
    { name: "node-a", zone: "eu-west-1a" },
    { name: "node-b", zone: "eu-west-1b" },
  ],
  drivers: [EBS, NFS],
  classes: [{ name: "gp3", provisioner: EBS, volumeBindingMode: "WaitForFirstConsumer" }],
};
