import { PersistentVolumeClaimV1 } from "@cdktf/provider-kubernetes/lib/persistent-volume-claim-v1";
import { type IResolvable, Op, Token, type TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import { BindingMode } from "./choices";
import { isKnown, PropChecks } from "./prop-checks";
import type { IStorageClass } from "./storage-class";
import { metadataOf, protectedMetaArgumentsOf } from "./storage-object";
import { type ClaimProps, VolumeClaim } from "./volume-claim";
import { checkProvisioning, claimSpecOf, readRequest, type RequestProps, type VolumeRequest } from "./volume-request";

export interface DynamicVolumeClaimProps extends ClaimProps, RequestProps {
  readonly storageClass: IStorageClass;
}

/** A claim for a new volume of a named class. Terraform waits for it only if it can bind without a pod. */
export class DynamicVolumeClaim extends VolumeClaim {
  protected readonly resource: TerraformResource;
  protected readonly request: VolumeRequest;

  constructor(scope: Construct, id: string, props: DynamicVolumeClaimProps) {
    super(scope, id, props);
    const check = new PropChecks(this.node.path);
    this.request = readRequest(check, props);
    checkProvisioning(check, props.storageClass, this.request);

    this.resource = new PersistentVolumeClaimV1(this, "Resource", {
      ...protectedMetaArgumentsOf(props),
      metadata: { ...metadataOf(props), namespace: this.namespace },
      spec: { ...claimSpecOf(this.request), storageClassName: props.storageClass.name },
      waitUntilBound: bindsAtOnce(props.storageClass),
    });
  }
}

function bindsAtOnce({ bindingMode }: IStorageClass): boolean | IResolvable {
  return isKnown(bindingMode)
    ? bindingMode === BindingMode.IMMEDIATE
    : Token.asAny(Op.eq(bindingMode, BindingMode.IMMEDIATE));
}
