import { PodV1 } from "@cdktf/provider-kubernetes/lib/pod-v1";
import type { Construct } from "constructs";
import { BindingMode, DynamicVolumeClaim, Size, StorageClass } from "pvc-preflight/constructs";
import { ExampleStack } from "./example-stack";

/** A pod on one chosen node. With `nodeName` it would skip the scheduler, and its claim would stay Pending. */
export class PinnedPodStack extends ExampleStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    const cache = new DynamicVolumeClaim(this, "Cache", {
      name: "cache",
      namespace: this.namespace,
      size: Size.gibibytes(2),
      storageClass: StorageClass.fromAttributes({
        name: "local-path",
        provisioner: "rancher.io/local-path",
        bindingMode: BindingMode.WAIT_FOR_FIRST_CONSUMER,
      }),
      disposable: true,
    });

    new PodV1(this, "Proxy", {
      metadata: { name: "proxy", namespace: this.namespace },
      spec: {
        nodeSelector: cache.pinTo("worker-2"),
        volume: [cache.volume],
        container: [{ name: "nginx", image: "nginx:1.27", volumeMount: [cache.mount("/var/cache/nginx")] }],
      },
    });
  }
}
