import { REQUEST_PATH } from "../../model/objects";
import type { Resource } from "../../model/resource";
import type { Removal } from "../../predict/problem";
import { resourceOf } from "../../predict/review/deletion";
import type { Fix } from "../finding";
import { forgetFix, moveFix } from "./moves";
import { atResource, type Target } from "./rule";
import { change } from "./snippets";
import { code, codes, named } from "./words";

interface Account {
  readonly at: Target;
  /** Follows "because". */
  readonly because: string;
  readonly fixes: readonly (Fix | false | undefined)[];
}

const RETENTION = ["spec", "persistentVolumeClaimRetentionPolicy"];

const FORCED_BY = new Map([
  ["replace_because_tainted", "it is tainted"],
  ["replace_by_request", "`-replace` names it"],
  ["replace_by_triggers", "`replace_triggered_by` fires"],
]);

function replacement(resource: Resource, what: string): Account {
  const attributes = resource.replacePaths.map((path) => path.filter((step) => typeof step === "string").join("."));
  const why = FORCED_BY.get(resource.reason ?? "");
  return {
    at: { resource, path: resource.replacePaths[0] ?? [] },
    because: why
      ? `${what} is replaced: ${why}`
      : attributes.length > 0
        ? `a change of ${codes(attributes)} replaces ${what}`
        : `${what} is replaced`,
    fixes: [
      {
        text:
          resource.reason === "replace_because_tainted"
            ? `keep it: ${code(`terraform untaint ${resource.address}`)}`
            : "undo what forces the replacement, or add a second one and copy the data over",
      },
    ],
  };
}

function deletion(resource: Resource, what: string): Account {
  return resource.action === "delete"
    ? { at: atResource(resource), because: `${what} is deleted`, fixes: [!resource.deposed && forgetFix(resource)] }
    : replacement(resource, what);
}

/** Why a claim goes, and how to keep it. */
export function accountOf(removal: Removal): Account {
  const resource = resourceOf(removal);
  if (removal.how === "cloud-disk") return deletion(resource, `its disk ${code(resource.address)}`);
  if (removal.how === "cluster") return deletion(resource, `the cluster ${code(resource.address)}`);
  const { before } = removal.change;
  const what = before ? named(before) : code(resource.address);
  if ("successor" in removal && removal.successor && before)
    return {
      at: atResource(removal.successor),
      because: `${removal.how === "new-address" ? "the claim" : what} is deleted at ${code(resource.address)} and created anew at ${code(removal.successor.address)}`,
      fixes: [moveFix(before, resource, removal.successor)],
    };
  switch (removal.how) {
    case "shrunk":
      return {
        at: { resource, path: REQUEST_PATH },
        because: `shrinking it from ${code(removal.from.text)} to ${code(removal.to.text)} replaces it`,
        fixes: [
          change(
            "a volume cannot shrink: keep the size, or add a smaller claim and copy the data over",
            { resource },
            { resources: { requests: { storage: removal.from.text } } },
          ),
        ],
      };
    case "release":
      return {
        at: atResource(resource),
        because: resource.action === "update" ? "the chart no longer has it" : "its Helm release is uninstalled",
        fixes: [
          change(
            "first mark the claim to be kept, in the chart",
            { resource },
            { metadata: { annotations: { "helm.sh/resource-policy": "keep" } } },
          ),
        ],
      };
    case "scaled-down":
      return {
        at: { resource, path: RETENTION },
        because: `${what} is scaled down, and its retention policy says \`Delete\``,
        fixes: [
          change(
            "to keep the claims of removed replicas",
            { resource },
            { persistentVolumeClaimRetentionPolicy: { whenScaled: "Retain" } },
          ),
        ],
      };
    case "set-deleted":
      return {
        at: { resource, path: RETENTION },
        because: `${what} is ${removal.change.after ? "replaced" : "deleted"}, and its retention policy says \`Delete\``,
        fixes: [
          change(
            "to keep the claims, first apply this on its own; removing the block changes nothing",
            { resource },
            { persistentVolumeClaimRetentionPolicy: { whenDeleted: "Retain" } },
          ),
        ],
      };
    case "namespace":
      return deletion(resource, what);
    case "owner":
      return deletion(resource, `its owner, ${what},`);
    default:
      return deletion(resource, "the claim");
  }
}
