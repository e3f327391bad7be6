import { REQUEST_PATH } from "../../model/objects";
import { attributeName } from "../../model/paths";
import type { Path, Resource } from "../../model/resource";
import { show } from "../../model/unknown";
import { isHook } from "../../model/world";
import type { Removal } from "../../predict/problem";
import { advice, shell, unsafe } from "../remedy";
import { shellWord } from "../../util/shell";
import type { Account } from "./account";
import { set, setEntry } from "./edits";
import { forget, move } from "./moves";
import { nodeRemoval } from "./node-removal";
import { operatorRemoval } from "./operator-removal";
import { at, atReplacement, atResource, type Target } from "./rule";
import { uninstallRemoval } from "./uninstalls";
import { code, codes, named } from "./words";

const RETENTION = ["spec", "persistentVolumeClaimRetentionPolicy"];

const FORCED_BY = new Map([
  ["replace_because_tainted", "it is tainted"],
  ["replace_by_request", "`-replace` names it"],
  ["replace_by_triggers", "`replace_triggered_by` fires"],
]);

/** `subject` is `what` at the start of a sentence. */
function replacement(resource: Resource, what: string, subject: string): Account {
  const attributes = resource.replacePaths.map(attributeName);
  const why = FORCED_BY.get(resource.reason ?? "");
  return {
    at: atReplacement(resource),
    because: why
      ? `${subject} is replaced: ${why}`
      : attributes.length > 0
        ? `a change of ${codes(attributes)} replaces ${what}`
        : `${subject} is replaced`,
    remedies: [
      advice(
        resource.reason === "replace_because_tainted"
          ? `keep it: ${code(`terraform untaint ${resource.address}`)}`
          : "undo what forces the replacement, or add a second one and copy the data over",
      ),
    ],
  };
}

function deletion(
  resource: Resource,
  what: string,
  { subject = what, because = `${subject} is deleted` }: { subject?: string; because?: string } = {},
): Account {
  return resource.action === "delete"
    ? { at: atResource(resource), because, remedies: [!resource.deposed && forget(resource)] }
    : replacement(resource, what, subject);
}

function terminating(resource: Resource | undefined, what: string, ...notes: string[]): Account {
  return {
    at: resource && atResource(resource),
    because: `the claim is already Terminating, and ${what}`,
    notes: ["an earlier apply or `kubectl delete` began this, and a deletion cannot be undone", ...notes],
    remedies: [advice("copy the data out of the running pod before you apply")],
  };
}

/** Why a claim goes, and how to keep it. */
export function accountOf(removal: Removal): Account {
  if (removal.how === "cloud-disk")
    return deletion(removal.disk.resource, `its disk ${code(removal.disk.resource.address)}`);
  if (removal.how === "cluster") return deletion(removal.resource, `the cluster ${code(removal.resource.address)}`);
  if (removal.how === "uninstall") return uninstallRemoval(removal.uninstall);
  if (removal.how === "node") return nodeRemoval(removal.data);
  if (removal.how === "evicted")
    return removal.isStillHeld
      ? terminating(
          removal.resource,
          "some of its pods are evicted",
          "the evicted pods cannot start again, and the claim goes as soon as the others do",
        )
      : terminating(removal.resource, "its pods are evicted");
  const { resource, before, after } = removal.change;
  const object = after ?? before;
  const [claim, workload] = [object?.kind === "PersistentVolumeClaim" && object, object?.kind === "Workload" && object];
  const atField = (path: Path): Target => (object?.resource ? at(object, ...path) : atResource(resource));
  const what = before ? named(before) : code(resource.address);
  if ("successor" in removal && removal.successor && before)
    return {
      at: atResource(removal.successor),
      because: `${removal.how === "new-address" ? "the claim" : what} is deleted at ${code(resource.address)} and created anew at ${code(removal.successor.address)}`,
      remedies: [move(before, resource, removal.successor)],
    };
  switch (removal.how) {
    case "shrunk":
      return {
        at: atField(REQUEST_PATH),
        because: `shrinking it from ${code(removal.from.text)} to ${code(removal.to.text)} replaces it`,
        remedies: [
          claim &&
            unsafe(
              "a volume cannot shrink: keep the size, or add a smaller claim and copy the data over",
              set(claim, "spec.resources.requests.storage", removal.from.text),
            ),
        ],
      };
    case "release": {
      const isUpgrade = resource.action === "update" || removal.change.delivery.isPruned;
      return {
        at: atResource(resource),
        because: isHook(removal.change.delivery)
          ? "it is a hook, which Helm deletes before it makes it again"
          : isUpgrade
            ? "the chart no longer has it"
            : `its Helm release is uninstalled${resource.replacePaths.length > 0 ? ` for a change of ${codes(resource.replacePaths.map(attributeName))}` : ""}`,
        remedies: [
          isHook(removal.change.delivery)
            ? advice("in the chart, make the claim on `pre-install` alone, or as an ordinary object")
            : isUpgrade && before
              ? shell(
                  "first annotate the claim to be kept; an upgrade reads that from the live object",
                  `kubectl -n ${shellWord(show(before.namespace))} annotate pvc ${shellWord(show(before.name))} helm.sh/resource-policy=keep`,
                )
              : claim &&
                advice(
                  "first have the chart annotate the claim to be kept, and apply that; an uninstall does not read the live object",
                  setEntry(claim, "metadata.annotations", "helm.sh/resource-policy", "keep"),
                ),
        ],
      };
    }
    case "scaled-down":
      return {
        at: atField(workload && workload.operated ? ["spec", "replicas"] : RETENTION),
        because: `${what} is scaled down, and ${workload && workload.operated ? "its operator deletes the claims of removed replicas" : "its retention policy says `Delete`"}`,
        remedies: [
          workload &&
            !workload.operated &&
            unsafe(
              "to keep the claims of removed replicas",
              set(workload, "spec.persistentVolumeClaimRetentionPolicy.whenScaled", "Retain"),
            ),
        ],
      };
    case "terminating":
      return terminating(resource, "goes with the last pod that mounts it");
    case "operator":
      return operatorRemoval(removal);
    case "set-deleted":
      return {
        at: atField(RETENTION),
        because: `${what} is ${after ? "replaced" : "deleted"}, and its retention policy says \`Delete\``,
        remedies: [
          workload &&
            advice(
              "to keep the claims, first apply this on its own; removing the block changes nothing",
              set(workload, "spec.persistentVolumeClaimRetentionPolicy.whenDeleted", "Retain"),
            ),
        ],
      };
    case "namespace":
      return deletion(resource, what);
    case "owner": {
      const owner = before?.kind === "Workload" && before.operated ? `a ${code(before.operated.of)}` : what;
      const whose = before?.kind === "Other" && before.defines ? "the definition of its owner" : "its owner";
      if (resource.carrier !== "helm")
        return deletion(resource, `${whose}, ${owner}`, { subject: `${whose}, ${owner},` });
      return {
        at: atResource(resource),
        because: `${whose}, ${owner}, ${resource.action === "update" ? "is no longer in the chart" : "goes with its Helm release"}`,
        remedies: [advice("first have the chart annotate it `helm.sh/resource-policy: keep`, and apply that")],
      };
    }
    default:
      return deletion(resource, "the claim", { because: "the plan destroys its resource" });
  }
}
