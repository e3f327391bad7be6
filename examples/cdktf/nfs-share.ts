import { DeploymentV1 } from "@cdktf/provider-kubernetes/lib/deployment-v1";
import type { Construct } from "constructs";
import { Size, StaticVolumeClaim, VolumeSource } from "pvc-preflight/constructs";
import { ExampleStack } from "./example-stack";

/** An existing share. With `storageClassName: ""` on a plain claim, the default class would supply an empty disk. */
export class NfsShareStack extends ExampleStack {
  constructor(scope: Construct, id: string, { asManifest = false } = {}) {
    super(scope, id);

    const site = new StaticVolumeClaim(this, "Site", {
      name: "site",
      namespace: this.namespace,
      size: Size.gibibytes(100),
      source: VolumeSource.nfs({ server: "nfs.example.com", path: "/exports/site", mountOptions: ["nfsvers=4.1"] }),
      asManifest,
    });

    const labels = { app: "web" };
    new DeploymentV1(this, "Web", {
      metadata: { name: "web", namespace: this.namespace },
      spec: {
        replicas: "2",
        strategy: site.strategy,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: {
            volume: [site.volume],
            container: [{ name: "nginx", image: "nginx:1.27", volumeMount: [site.mount("/usr/share/nginx/html")] }],
          },
        },
      },
    });
  }
}
