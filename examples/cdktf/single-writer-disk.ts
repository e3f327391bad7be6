import { DeploymentV1 } from "@cdktf/provider-kubernetes/lib/deployment-v1";
import { TerraformVariable } from "cdktf";
import type { Construct } from "constructs";
import { DiskDriver, Size, StaticVolumeClaim, VolumeSource } from "pvc-preflight/constructs";
import { ExampleStack } from "./example-stack";

/** An existing disk. Under a rolling update, the new pod would wait for the old one to let go of it. */
export class SingleWriterDiskStack extends ExampleStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const image = new TerraformVariable(this, "image", { type: "string", default: "ghost:5" }).stringValue;

    const content = new StaticVolumeClaim(this, "Content", {
      name: "content",
      namespace: this.namespace,
      size: Size.gibibytes(10),
      source: VolumeSource.disk({
        driver: DiskDriver.GCE_PERSISTENT_DISK,
        id: "projects/example/zones/europe-west1-b/disks/blog",
        zone: "europe-west1-b",
      }),
    });

    const labels = { app: "blog" };
    new DeploymentV1(this, "Blog", {
      metadata: { name: "blog", namespace: this.namespace },
      spec: {
        replicas: "1",
        strategy: content.strategy,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: {
            volume: [content.volume],
            container: [{ name: "ghost", image, volumeMount: [content.mount("/var/lib/ghost/content")] }],
          },
        },
      },
    });
  }
}
