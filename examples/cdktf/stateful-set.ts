import { StatefulSetV1 } from "@cdktf/provider-kubernetes/lib/stateful-set-v1";
import type { Construct } from "constructs";
import { DiskDriver, Size, StatefulVolumes, ZonalStorageClass } from "pvc-preflight/constructs";
import { ExampleStack } from "./example-stack";

/** A disk for each replica. Without a class of its own, the set would depend on the cluster having a default. */
export class StatefulSetStack extends ExampleStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    const storageClass = new ZonalStorageClass(this, "Gp3", {
      name: "gp3-retained",
      driver: DiskDriver.AWS_EBS,
      zones: ["eu-west-1a", "eu-west-1b"],
      parameters: { type: "gp3", encrypted: "true" },
    });

    const labels = { app: "queue" };
    const statefulSet = new StatefulSetV1(this, "Queue", {
      metadata: { name: "queue", namespace: this.namespace },
      spec: {
        serviceName: "queue",
        replicas: "3",
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { container: [{ name: "rabbitmq", image: "rabbitmq:4.1" }] } },
      },
    });

    new StatefulVolumes(this, "Data", {
      statefulSet,
      name: "data",
      mountPath: "/var/lib/rabbitmq",
      size: Size.gibibytes(20),
      storageClass,
    });
  }
}
