import { NamespaceV1 } from "@cdktf/provider-kubernetes/lib/namespace-v1";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { StoragePreflight } from "pvc-preflight/constructs";

/** A namespace named after the stack, in the cluster that KUBE_CONFIG_PATH leads to. */
export class ExampleStack extends TerraformStack {
  protected readonly namespace: string;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, "Kubernetes");
    // The bindings pin 2.38.0 exactly.
    this.addOverride("terraform.required_providers.kubernetes.version", ">= 2.38.0, < 4.0.0");
    new StoragePreflight(this, "Preflight");
    this.namespace = new NamespaceV1(this, "Namespace", { metadata: { name: id } }).metadata.name;
  }
}
