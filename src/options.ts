import type { Driver } from "./catalog/driver";
import type { PlatformName } from "./catalog/platforms";
import type { Source } from "./model/source";

export interface AnalyzeOptions {
  /** A parsed snapshot, a parsed `kubectl get -o json` list, or an array of objects and lists. */
  readonly cluster?: unknown;
  /** The provider alias that `cluster` and `manifests` belong to. By default, the only or the unaliased provider. */
  readonly clusterProvider?: string;
  /** Objects that are deployed beside the plan. */
  readonly manifests?: readonly { readonly file: string; readonly objects: readonly unknown[] }[];
  /** @internal Only the command line can read one. */
  readonly source?: Source;
  readonly platform?: PlatformName;
  /** The zones that OpenStack's block storage has. */
  readonly volumeZones?: readonly string[];
  /** The Cinder driver's `ignore-volume-az` setting. */
  readonly ignoreVolumeAz?: boolean;
  /** Whether nodes are added on demand. By default, the plan and the nodes' labels tell. */
  readonly autoscaling?: boolean;
  /** Claims, as `NAMESPACE/NAME`, whose data may be deleted. */
  readonly allowDataLoss?: readonly string[];
  /** A team's own drivers. They outrank the catalog's. */
  readonly drivers?: readonly Driver[];
}
