import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Api } from "../api";
import type { ClusterSpec } from "../cluster-spec";
import type { Mirror } from "../mirror";

export interface Surroundings {
  readonly api: Api;
  readonly mirror: Mirror;
  readonly spec: ClusterSpec;
}

/** Looks at the cluster once, and starts the writes that the real component would make. */
export type StandIn = (surroundings: Surroundings) => Promise<unknown>[];

/** The object changed or went since the mirror showed it. That change brings another round. */
const isStale = (error: unknown) =>
  error instanceof ApiError && ([404, 409].includes(error.status) || error.message.includes("metadata.uid"));

/** Runs the stand-ins after every change, until the signal. */
export async function play(standIns: readonly StandIn[], surroundings: Surroundings, signal: AbortSignal) {
  for (let seen = -1; !signal.aborted; await sleep(100)) {
    if (seen === surroundings.mirror.revision) continue;
    seen = surroundings.mirror.revision;
    for (const write of await Promise.allSettled(standIns.flatMap((standIn) => standIn(surroundings))))
      if (write.status === "rejected" && !isStale(write.reason) && !signal.aborted) throw write.reason;
  }
}
