import { readWorlds, type Plan } from ".";
import { decodeObject } from "../kinds/decode";
import { flattenLists } from "../kinds";
import type { Doubt } from "../model/doubt";
import { identityOf, type Key, type KubeObject } from "../model/objects";
import type { StandingCluster } from "../model/standing";
import type { Workload } from "../model/workload";
import type { World } from "../model/world";
import type { TerraformPlan } from "../terraform";
import { planOfConfiguration } from "../terraform/config/plan";
import { once } from "../util/collections";
import { InputError } from "../util/input-error";
import { asObject, asText, dig } from "../util/json";
import { lastWarnings } from "./events";
import { readSnapshot, type Snapshot } from "./snapshot";

/** Without one of these, some causes cannot be told. */
const TELLING_KINDS = ["Node", "StorageClass", "PersistentVolume", "Pod", "Deployment", "StatefulSet"];

/**
 * A snapshot alone, as a plan that changes nothing.
 *
 * @param now In milliseconds since 1970. By default, the latest time in the snapshot.
 * @param choose Gives the objects that are worth decoding.
 */
export function readStandingCluster(
  json: unknown,
  now: number | undefined,
  choose: (snapshot: Snapshot) => readonly unknown[],
): { plan: Plan; terraform: TerraformPlan; snapshot: Snapshot; standing: StandingCluster } {
  const notChecked: Doubt[] = [];
  const snapshot = readSnapshot(json, notChecked);
  if (!snapshot.closed.has("PersistentVolumeClaim"))
    throw new InputError(
      "there is nothing to audit: the cluster's PersistentVolumeClaims were not listed",
      "`pvc-preflight snapshot` lists all that is needed, for a user who has the ClusterRole in docs/cluster-role.yaml",
    );
  const absent = TELLING_KINDS.filter((kind) => !snapshot.closed.has(kind));
  // A snapshot names the kinds that it was refused by itself.
  if (absent.length > 0 && notChecked.length === 0)
    notChecked.push({
      message: `the file lists no ${absent.join(", ")}; \`pvc-preflight snapshot\` lists all that is needed`,
    });

  const closed = new Set(snapshot.closed);
  const [live, workloads]: [KubeObject[], Workload[]] = [[], []];
  const waitingSince = new Map<Key, string | undefined>();
  for (const raw of choose(snapshot)) {
    const object = decodeObject(raw, {}, notChecked);
    // The object that could not be read may be just the one that seems to be missing.
    if (!object) closed.delete(String(dig(raw, "kind")));
    else (object.kind === "Workload" ? workloads : live).push(object as Workload);
    if (object && isWaiting(object))
      waitingSince.set(identityOf(object), timestamp(raw, "deletion") ?? timestamp(raw, "creation"));
  }
  const events = flattenLists([json].flat()).filter((item) => asObject(item).kind === "Event");
  const warnings = lastWarnings(events, snapshot.objects);
  const end = once(() => {
    let latest = "";
    for (const raw of snapshot.objects) latest = later(latest, timestamp(raw, "creation"));
    for (const { time } of warnings.values()) latest = later(latest, time);
    return now ?? Date.parse(latest);
  });
  const secondsWaited = (identity: Key): number | undefined => {
    const seconds = (end() - Date.parse(waitingSince.get(identity) ?? "")) / 1000;
    return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
  };

  const terraform = planOfConfiguration(
    { modules: new Map(), problems: [], fileAt: () => undefined },
    { input: () => undefined, exists: () => false },
  );
  const empty = readWorlds(terraform, {});
  const world = { ...(empty.worlds[0] as World), live, liveWorkloads: workloads, closed, hasNoPlan: true };
  const contexts = snapshot.context ? [{ provider: "default", context: snapshot.context }] : [];
  return {
    plan: { ...empty, worlds: [world], contexts, notChecked },
    terraform,
    snapshot,
    standing: { world, warnings, secondsWaited },
  };
}

function isWaiting(object: KubeObject): boolean {
  if (object.kind === "PersistentVolumeClaim") return object.phase !== "Bound" || object.terminating;
  return object.kind === "Pod" && object.phase === "Pending";
}

const timestamp = (raw: unknown, of: "creation" | "deletion"): string | undefined =>
  asText(dig(raw, "metadata", `${of}Timestamp`));

const later = (a: string, b = ""): string => (b > a ? b : a);
