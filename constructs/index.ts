export { AccessMode, BindingMode, DiskDriver, VolumeMode } from "./choices";
export { DynamicVolumeClaim, type DynamicVolumeClaimProps } from "./dynamic-volume-claim";
export { Size } from "./size";
export { StatefulVolumes, type StatefulVolumesProps } from "./stateful-volumes";
export { StaticVolumeClaim, type StaticVolumeClaimProps } from "./static-volume-claim";
export { type IStorageClass, StorageClass } from "./storage-class";
export type { IVolumeClaim } from "./volume-claim";
export { VolumeSource } from "./volume-source";
export { ZonalStorageClass, type ZonalStorageClassProps } from "./zonal-storage-class";
