import type { StorageClassV1 } from "@cdktf/provider-kubernetes/lib/storage-class-v1";
import { BindingMode } from "./choices";
import { PropChecks } from "./prop-checks";
import type { TextMap } from "./storage-object";

/** What a claim must know of its class. */
export interface IStorageClass {
  readonly name: string;
  readonly bindingMode: BindingMode;
  /** Without it, a claim's modes and size are not checked against the driver. */
  readonly provisioner?: string;
  /** Some, such as the disk type, change what the driver accepts. */
  readonly parameters?: TextMap;
}

/** Classes that are not made by `ZonalStorageClass`. */
export const StorageClass = {
  /** A class that the cluster already has, as `kubectl get storageclass` shows it. */
  fromAttributes({ name, bindingMode, provisioner, parameters }: IStorageClass): IStorageClass {
    const check = new PropChecks("StorageClass.fromAttributes");
    check.longName("name", name);
    check.choice("bindingMode", bindingMode, BindingMode);
    return { name, bindingMode, provisioner, parameters };
  },

  /** A class that is written as a plain provider resource. Its claims depend on it. */
  fromResource(resource: StorageClassV1): IStorageClass {
    return StorageClass.fromAttributes({
      name: resource.metadata.name,
      bindingMode: (resource.volumeBindingModeInput ?? BindingMode.IMMEDIATE) as BindingMode,
      provisioner: resource.storageProvisionerInput,
      parameters: resource.parametersInput,
    });
  },
};
