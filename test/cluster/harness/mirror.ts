import { KINDS, type Api, type Json, type Kind } from "./api";

/** The namespace of the harness's own objects. Changes to them are not activity. */
export const PROBE_NAMESPACE = "conformance-probe";

export const keyOf = ({ metadata }: Json): string =>
  metadata.namespace ? `${metadata.namespace}/${metadata.name}` : metadata.name;

/** The cluster's objects, kept current by watches. */
export class Mirror {
  /** Counts every change. */
  revision = 0;
  /** When anything last changed, the probes apart. */
  private lastChange = Date.now();
  private readonly objects = Object.fromEntries(KINDS.map((kind) => [kind, new Map<string, Json>()]));
  private stopped = false;
  private failure?: unknown;

  constructor(private readonly api: Api) {
    for (const kind of KINDS) this.follow(kind).catch((error) => (this.failure = error));
  }

  /** A namespace that is going counts as activity: its controller pauses for longer than any other. */
  get lastActivity() {
    return this.all("Namespace").some(({ metadata }) => metadata.deletionTimestamp) ? Date.now() : this.lastChange;
  }

  all(kind: Kind): Json[] {
    if (this.failure && !this.stopped) throw this.failure;
    return [...this.objects[kind].values()];
  }

  /** `key` is a name, or `namespace/name`. */
  get(kind: Kind, key: string): Json {
    return this.objects[kind].get(key);
  }

  stop() {
    this.stopped = true;
  }

  private async follow(kind: Kind) {
    // The server ends the watch of a client that falls behind. A new one starts from the present state.
    while (!this.stopped) {
      this.objects[kind].clear();
      for await (const { type, object } of this.api.watch(kind)) {
        if (type === "ERROR") throw new Error(`The watch of ${kind} failed: ${object.message}`);
        if (type === "DELETED") this.objects[kind].delete(keyOf(object));
        else this.objects[kind].set(keyOf(object), object);
        this.revision++;
        if (!keyOf(object).startsWith(PROBE_NAMESPACE)) this.lastChange = Date.now();
      }
    }
  }
}
