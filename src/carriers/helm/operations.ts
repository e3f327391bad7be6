// What an install, an upgrade and an uninstall do to all the objects of a release, hooks aside.
import { UnknownValue } from "../../kinds/raw";
import { removes } from "../../model/resource";
import { NONE } from "../../util/collections";
import { dig, type JsonObject } from "../../util/json";
import { adopted, kept, type ObjectChange, patched, patchedIfPresent, pruned, uninstalled } from "./changes";
import { deliveryOf, hookEventsOf } from "./delivery";
import type { Installed, InstalledObject } from "./installed";
import { withLeftOverVolumes } from "./left-over-volumes";
import { type ChartObject, DEFINITION } from "./manifest";
import { isManagedByHelm, releaseKey, releaseOf } from "./ownership";
import type { Release } from "./release";
import type { Rendered } from "./revision";

export interface Outcome {
  readonly changes: readonly ObjectChange[];
  /** The objects that may or may not be deleted. Their changes keep them. */
  readonly undecided: readonly unknown[];
}

const DEFINITION_GOES =
  "the chart no longer makes the definition, which a `lookup` or a value that is unknown until apply decides";

const isMember = ({ json, isUncertain }: ChartObject): boolean => !isUncertain && hookEventsOf(json).length === 0;

/** @param closed Set if the old revision is not rendered: then an object of any other kind may well be there. */
export function upgrade(release: Release, installed: Installed, will: Rendered, closed?: ReadonlySet<string>): Outcome {
  const after = release.argumentsOf("planned");
  const changes: ObjectChange[] = [];
  for (const [identity, object] of will.objects) {
    if (!isMember(object)) continue;
    const json = withLeftOverVolumes(object.json, installed);
    const old = installed.objects.get(identity);
    if (old) changes.push(old.leftOver ? adopted(old.live, json, after) : patched(old, json, after));
    else if (closed && !closed.has(String(json.kind))) changes.push(patchedIfPresent(json, after));
    else changes.push(install(release, installed, identity, json));
  }
  // An object whose name is unknown until apply may be any of the old ones.
  const unnamed = [...will.objects.values()].filter(
    ({ json }) => dig(json, "metadata", "name") instanceof UnknownValue,
  );
  // When a failed upgrade is rolled back, what only the failed version has was never in a deployed manifest.
  const mayNeverHaveBeen = ({ live }: InstalledObject): boolean =>
    !live && installed.isBehindState && release.changesChart;
  const undecided: unknown[] = [];
  for (const [identity, old] of installed.objects) {
    const successor = will.objects.get(identity);
    if (successor && isMember(successor)) continue;
    const change = old.leftOver === "certainly" ? kept(old) : pruned(old);
    // The claims that go with a definition are not the release's, so only following its deletion finds them.
    if (successor?.isUncertain && successor.json.kind === DEFINITION) {
      changes.push({ ...change, delivery: { ...change.delivery, assumptionBefore: DEFINITION_GOES } });
      continue;
    }
    const mayStay =
      successor?.isUncertain ||
      old.leftOver === "perhaps" ||
      mayNeverHaveBeen(old) ||
      unnamed.some(({ json }) => json.kind === dig(change.before, "kind"));
    if (mayStay && change.action === "delete") undecided.push(change.before);
    changes.push(mayStay ? kept(old) : change);
  }
  return { changes, undecided };
}

/** Any action but an upgrade: the old revision is uninstalled or left alone, and the new one installed. */
export function reinstall(
  release: Release,
  installed: Installed,
  will: Rendered | undefined,
  isUninstalled: (release: string) => boolean,
): Outcome {
  const isRemoved = removes(release.entry.resource.action);
  const [before, after] = [release.argumentsOf("installed"), release.argumentsOf("planned")];
  const changes = new Map<string, ObjectChange>();
  const undecided: unknown[] = [];
  const isRenamed = releaseKey(release.nameOf("installed")) !== releaseKey(release.nameOf("planned"));
  for (const [identity, old] of installed.objects) {
    changes.set(identity, isRemoved && !old.leftOver ? uninstalled(old, before) : kept(old));
    if (isRemoved && old.leftOver) undecided.push(old.live);
  }
  for (const [identity, object] of will?.objects ?? NONE) {
    if (!isMember(object)) continue;
    const { json } = object;
    const old = changes.get(identity);
    const delivery = deliveryOf(json, after);
    const owner = releaseOf(installed.live(identity));
    if (old?.action === "delete") {
      const { awaitsDeletion, assumptionBefore } = old.delivery;
      const onExisting = isRenamed && delivery.onExisting === "adopts" ? "fails" : delivery.onExisting;
      const again = { ...delivery, awaitsDeletion, assumptionBefore, onExisting };
      changes.set(identity, { ...old, action: "replace", after: json, delivery: again });
    } else if (old && !isRenamed) changes.set(identity, adopted(old.before, json, after));
    else if (!old && owner && isUninstalled(owner)) changes.set(identity, { action: "create", after: json, delivery });
    else if (old && !owner && after?.at("take_ownership").flag !== true) {
      // What the uninstall keeps still names the old release, whether or not a snapshot shows it.
      const refused = { ...delivery, onExisting: "fails", assumptionAfter: old.delivery.assumptionBefore } as const;
      changes.set(`${identity} anew`, { action: "create", after: json, delivery: refused });
    } else changes.set(`${identity} anew`, install(release, installed, identity, json));
  }
  return { changes: [...changes.values()], undecided };
}

/** Helm adopts an object that carries the release's ownership metadata, and refuses any other. */
function install(release: Release, installed: Installed, identity: string, json: JsonObject): ObjectChange {
  const after = release.argumentsOf("planned");
  const [live, delivery] = [installed.live(identity), deliveryOf(json, after)];
  const isOwn = releaseOf(live) === releaseKey(release.nameOf("planned")) && isManagedByHelm(live);
  if (live && (isOwn || after?.at("take_ownership").flag === true)) return adopted(live, json, after);
  return { action: "create", after: json, delivery: live ? { ...delivery, onExisting: "fails" } : delivery };
}
