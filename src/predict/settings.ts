import type { Driver } from "../catalog/driver";

/** What the user says of the cluster, beyond the plan and the snapshot. */
export interface Settings {
  readonly platform?: string;
  readonly volumeZones?: readonly string[];
  readonly ignoreVolumeAz?: boolean;
  readonly autoscaling?: boolean;
  readonly allowDataLoss?: readonly string[];
  readonly drivers?: readonly Driver[];
}
