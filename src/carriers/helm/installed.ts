// What a release has in the cluster. The snapshot outranks the installed revision's rendering, which only suggests it.
import { CLUSTER_FLAGS, type Sentence, settledBy } from "../../model/sentence";
import { NONE } from "../../util/collections";
import { dig } from "../../util/json";
import type { Live } from "../carrier";
import { identityIn, liveObject } from "../live";
import { claimsMountedBy } from "../pod-template";
import { hookEventsOf } from "./delivery";
import { DEFINITION } from "./manifest";
import { isManagedByHelm, objectsOfRelease, resourcePolicyOf } from "./ownership";
import type { History } from "./release";
import type { Rendered } from "./revision";

/** An object of the installed revision, as its manifest has it, as the cluster has it, or both. */
export interface InstalledObject {
  readonly sent?: unknown;
  readonly live?: unknown;
  /** What must be so for `sent` to be what Helm has stored. Absent where it is. */
  readonly assumption?: Sentence;
  /** It carries the release's annotations, but is not, or may not be, in the manifest that Helm starts from. */
  readonly leftOver?: "certainly" | "perhaps";
}

export const ASSUMPTIONS = {
  localChart: settledBy(CLUSTER_FLAGS, "the local chart is still as it was installed"),
  madeDefinition: "the release made the definition, which its chart leaves to a `lookup`",
  failedUpgrade: settledBy(CLUSTER_FLAGS, "the last deployed revision is like the failed one that the state names"),
};

export class Installed {
  readonly objects = new Map<string, InstalledObject>();
  /** An upgrade starts from the last deployed revision, and the state names a later one that failed. */
  readonly isBehindState: boolean;

  /** @param key Undefined where no release is installed. */
  constructor(
    key: string | undefined,
    private readonly rendered: Rendered | undefined,
    private readonly history: History | undefined,
    isUpgraded: boolean,
    private readonly cluster: Live,
  ) {
    this.isBehindState = isUpgraded && history !== undefined && history.hasFailed && history.revision > 1;
    const assumption = this.isBehindState
      ? ASSUMPTIONS.failedUpgrade
      : rendered?.isLocal
        ? ASSUMPTIONS.localChart
        : undefined;
    for (const [identity, { json, isUncertain }] of rendered?.objects ?? NONE) {
      const live = this.live(identity);
      // No snapshot shows a definition, and much can go with one.
      const isSupposed = isUncertain && !live && json.kind === DEFINITION;
      const exists = live !== undefined || isSupposed || (!isUncertain && !cluster.closed.has(String(json.kind)));
      if (exists && hookEventsOf(json).length === 0)
        this.objects.set(identity, {
          sent: json,
          live,
          assumption: isSupposed ? ASSUMPTIONS.madeDefinition : assumption,
          leftOver: this.madeByFailure(live),
        });
    }
    const isExact = rendered !== undefined && assumption === undefined;
    const owned = key === undefined ? NONE : objectsOfRelease(cluster, key);
    for (const live of owned) {
      const identity = identityIn(live);
      if (this.objects.has(identity)) continue;
      // An earlier revision has left such an object behind, or somebody has begun to hand it over.
      if (isExact && (resourcePolicyOf(live) !== undefined || !isManagedByHelm(live))) continue;
      this.objects.set(identity, { live, leftOver: isExact ? this.unrendered(live, owned) : this.madeByFailure(live) });
    }
  }

  live(identity: string): unknown {
    return liveObject(this.cluster, identity);
  }

  /** What a hook left behind when the release was installed. */
  hook(identity: string): unknown {
    const json = this.rendered?.objects.get(identity)?.json;
    const hasRun = hookEventsOf(json).some((event) => event.endsWith("-install"));
    return this.live(identity) ?? (hasRun && !this.cluster.closed.has(String(json?.kind)) ? json : undefined);
  }

  /** What the failed upgrade created is in no deployed manifest, so the next upgrade does not prune it. */
  private madeByFailure(live: unknown): InstalledObject["leftOver"] {
    const createdAt = Date.parse(String(dig(live, "metadata", "creationTimestamp"))) / 1000;
    return this.isBehindState && createdAt >= (this.history?.startedAt ?? Infinity) ? "certainly" : undefined;
  }

  /**
   * An object that an exact rendering lacks. Either the chart was another after all, or a failed upgrade left it, which
   * takes three revisions, or a latest one that failed. A claim that only the live workloads mount shows the former.
   */
  private unrendered(live: unknown, owned: readonly unknown[]): InstalledObject["leftOver"] {
    const { revision = 1, hasFailed } = this.history ?? {};
    if (hasFailed) return "perhaps";
    const mounts = (json: unknown): boolean => claimsMountedBy(json).includes(dig(live, "metadata", "name"));
    const rendered = Array.from(this.rendered?.objects.values() ?? NONE, ({ json }) => json);
    return revision < 3 || (owned.some(mounts) && !rendered.some(mounts)) ? undefined : "perhaps";
  }
}
