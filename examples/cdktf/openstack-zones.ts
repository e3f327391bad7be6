import { PodV1 } from "@cdktf/provider-kubernetes/lib/pod-v1";
import type { Construct } from "constructs";
import { DiskDriver, DynamicVolumeClaim, Size, ZonalStorageClass } from "pvc-preflight/constructs";
import { ExampleStack } from "./example-stack";

/**
 * Nodes in `Zone1` and `Zone2`, block storage only in `nova`. That works only where the Cinder driver runs with
 * `ignore-volume-az = true`, so the class refuses these zones until it is told so.
 */
export class OpenStackZonesStack extends ExampleStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    const storageClass = new ZonalStorageClass(this, "Cinder", {
      name: "cinder-nova",
      driver: DiskDriver.OPENSTACK_CINDER,
      zones: ["Zone1", "Zone2"],
      volumeZones: ["nova"],
      ignoreVolumeAz: true,
    });

    const data = new DynamicVolumeClaim(this, "Data", {
      name: "data",
      namespace: this.namespace,
      size: Size.gibibytes(5),
      storageClass,
    });

    new PodV1(this, "Redis", {
      metadata: { name: "redis", namespace: this.namespace },
      spec: {
        volume: [data.volume],
        container: [{ name: "redis", image: "redis:8", volumeMount: [data.mount("/data")] }],
      },
    });
  }
}
