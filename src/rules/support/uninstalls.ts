import type { Resource } from "../../model/resource";
import type { Uninstall } from "../../model/storage-systems";
import type { CauseOf, Problem } from "../../predict/problem";
import { shellWord } from "../../util/shell";
import { advice, type Remedy, shell } from "../remedy";
import { atReplacement, type Explanation } from "./rule";
import { claimsNamed, code, will } from "./words";

const MOVE_FIRST = advice("keep it until the data is on other storage or backed up, and its claims are deleted");

type Account = Pick<Explanation, "at" | "remedies"> & { because: string; notes: string[] };

const SERVER_FATES = { removed: "is removed", restarted: "loses its pod", "perhaps-restarted": "may lose its pod" };

function serverEnding(fate: keyof typeof SERVER_FATES, isEphemeral: boolean): Omit<Account, "at"> {
  const because = `the NFS server that holds the data ${SERVER_FATES[fate]}`;
  const note = isEphemeral
    ? "it keeps its volumes in an `emptyDir`, which goes with its pod, whatever their reclaim policy"
    : "the files stay as long as the server's own volume does, but the volumes name an address at which nothing serves them";
  const copyFirst = advice("first copy the data to other storage, or to a server that has a claim of its own");
  return { because, notes: [note], remedies: [fate === "removed" ? MOVE_FIRST : copyFirst] };
}

function keepDefinition({ carrier, action }: Resource, definition: string): Remedy {
  if (carrier !== "helm") return MOVE_FIRST;
  return action === "update"
    ? shell(
        "first annotate it to be kept; no snapshot shows that, so then accept this finding",
        `kubectl annotate crd ${shellWord(definition)} helm.sh/resource-policy=keep`,
      )
    : advice("keep the release, or first apply values that annotate the definition `helm.sh/resource-policy: keep`");
}

function recordsRemoval(
  { resource, driver }: Uninstall,
  { kind, name }: NonNullable<Uninstall["recordsGoWith"]>,
): Account {
  return {
    at: atReplacement(resource),
    because: `${kind} ${code(name)} is deleted, and with it the driver's record of each volume`,
    notes: [
      `whenever ${code(driver)} next runs, it erases the volumes whose records are deleted, whatever their reclaim policy`,
    ],
    remedies: [
      kind === "Namespace"
        ? advice(
            "keep the namespace until the driver's volumes are gone; if only its address changes, add a `moved` block",
          )
        : keepDefinition(resource, name),
    ],
  };
}

/** Why the data of a storage system's volumes goes. */
export function uninstallRemoval(uninstall: Uninstall): Account {
  const { system, resource, outcome, confirmedBy, server, recordsGoWith } = uninstall;
  if (recordsGoWith) return recordsRemoval(uninstall, recordsGoWith);
  if (server) return { at: atReplacement(resource), ...serverEnding(server, outcome === "erases") };
  const because =
    system !== "Rook"
      ? `${system} is uninstalled${confirmedBy ? ` with ${code(confirmedBy)}` : ""}, which erases every volume`
      : outcome === "erases"
        ? "Rook's `CephCluster` is deleted with a `cleanupPolicy` that wipes its disks"
        : "Rook's `CephCluster` is deleted with `allowUninstallWithVolumes`";
  const note =
    outcome === "erases"
      ? "no reclaim policy keeps such a volume"
      : "the disks are not wiped, but nothing can read them until Ceph is recovered by hand";
  return { at: atReplacement(resource), because, notes: [note], remedies: [MOVE_FIRST] };
}

export function blockedUninstall(
  { uninstall: { system, resource, confirmedBy = "its confirmation" }, claims }: CauseOf<"uninstall-blocked">,
  problem: Problem,
): Explanation {
  const at = atReplacement(resource);
  if (system === "Rook")
    return {
      at,
      message: `Rook's \`CephCluster\` will not go while it holds the volumes of ${claimsNamed(claims)}`,
      notes: ["the deletion cannot be taken back, and Terraform hangs on it unless it is told not to wait"],
      remedies: [MOVE_FIRST],
    };
  return {
    at,
    message: `uninstalling ${system} ${will(problem)} fail: the installed release does not set ${code(confirmedBy)}`,
    notes: [
      claims.length > 0 &&
        `if someone has set that flag by hand, the uninstall erases the data of ${claimsNamed(claims)}`,
    ],
    symptom: system === "Longhorn" ? "job longhorn-uninstall failed: BackoffLimitExceeded" : undefined,
    remedies: [
      claims.length > 0 && MOVE_FIRST,
      advice(`to erase all its volumes, first apply ${code(`${confirmedBy} = true`)} on its own`),
    ],
  };
}
