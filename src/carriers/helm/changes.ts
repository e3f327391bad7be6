// What `helm install`, `upgrade` and `uninstall` do to one object.
import { RAW_EQUALITY } from "../../kinds/raw";
import type { Delivery } from "../../model/world";
import { Value } from "../../terraform/values/value";
import { differs } from "../../util/differences";
import { dig, type JsonObject } from "../../util/json";
import type { RawChange } from "../carrier";
import { changesLiveTemplate } from "../pod-template";
import { deliveryOf } from "./delivery";
import type { InstalledObject } from "./installed";
import { resourcePolicyOf } from "./ownership";

export type ObjectChange = Omit<RawChange, "origin">;

const POLICY_BY_HAND = "the keep policy was put on the live object by hand, where an uninstall does not read it";

const NO_WAIT = Value.from({ wait: false });

export function kept({ sent, live }: InstalledObject): ObjectChange {
  return { action: "keep", before: live ?? sent, delivery: deliveryOf(sent, NO_WAIT) };
}

/** An uninstall reads the resource policy from the manifest that Helm has stored. */
export function uninstalled({ sent, live, assumption }: InstalledObject, release?: Value): ObjectChange {
  const before = live ?? sent;
  const isExact = sent !== undefined && assumption === undefined;
  const hasPolicy = (json: unknown): boolean => resourcePolicyOf(json) !== undefined;
  // What the live object lacks, the stored manifest hardly has.
  const stays = hasPolicy(sent) && (isExact || hasPolicy(before));
  const assumptionBefore = isExact ? undefined : hasPolicy(live) ? POLICY_BY_HAND : live ? undefined : assumption;
  const delivery = {
    ...deliveryOf(before, release),
    awaitsDeletion: release?.at("wait").flag !== false,
    assumptionBefore,
  };
  return { action: stays ? "forget" : "delete", before, sent, delivery };
}

/** An upgrade reads it from the live object, deletes after it has written the rest, and does not wait. */
export function pruned({ sent, live, assumption }: InstalledObject): ObjectChange {
  const before = live ?? sent;
  const delivery: Delivery = {
    ...deliveryOf(before, NO_WAIT),
    awaitsDeletion: false,
    sequence: { stage: 0, rank: Infinity },
    isPruned: true,
    assumptionBefore: live ? undefined : assumption,
  };
  return { action: resourcePolicyOf(before) === "keep" ? "forget" : "delete", before, sent, delivery };
}

/** The patch is made from three sides: it undoes drift, and clears what only the old manifest had. */
export function patched(old: InstalledObject, json: JsonObject, release: Value | undefined): ObjectChange {
  const { sent, live, assumption } = old;
  const [template, sentTemplate] = [json, sent].map((workload) => dig(workload, "spec", "template"));
  const isExact = sent !== undefined && assumption === undefined;
  const delivery: Delivery = {
    ...deliveryOf(json, release),
    rollsOut:
      (sentTemplate !== undefined && differs(sentTemplate, template, RAW_EQUALITY)) ||
      changesLiveTemplate(live, json, isExact),
    recreatesPods: release?.at("recreate_pods").flag === true,
    replacesWhole: release?.at("force_update").flag === true,
    assumptionBefore: live ? undefined : assumption,
  };
  const patch = { live, lastApplied: sent, isDoubtful: !isExact };
  return { action: "update", before: live ?? sent, sent, after: json, patch, delivery };
}

/** Helm takes the new manifest of an object that it adopts for the old one too, so the patch removes nothing. */
export function adopted(live: unknown, json: JsonObject, release: Value | undefined): ObjectChange {
  const change = patched({ live }, json, release);
  return { ...change, patch: { live, lastApplied: {} } };
}

/** An object that may be there, from a revision of which nothing is known. */
export function patchedIfPresent(json: JsonObject, release: Value | undefined): ObjectChange {
  const { delivery, ...change } = patched({ sent: json }, json, release);
  return { ...change, patch: undefined, delivery: { ...delivery, hasUnknownPredecessor: json.kind === "Job" } };
}
