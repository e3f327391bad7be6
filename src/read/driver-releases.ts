// A release's chart names its driver even where it is not rendered, or leaves the CSIDriver object to a controller.
import { chartNameOf, DRIVER_CHARTS } from "../catalog/driver-charts";
import type { NodeChanges } from "../model/node-changes";
import { annotatedRelease, annotationOf, type KubeObject } from "../model/objects";
import { creates } from "../model/resource";
import { isUnknown, known } from "../model/unknown";
import type { Change, World } from "../model/world";
import type { PlanEntry } from "../terraform/plan-entry";
import type { Value } from "../terraform/values/value";
import { NONE } from "../util/collections";

type Objects = Pick<World, "changes" | "live">;

function usualDriverOf(release: Value | undefined): string | undefined {
  return DRIVER_CHARTS.get(chartNameOf(release?.at("chart").text));
}

/** Adds the drivers that the apply takes from their releases, and those that a release has afterwards. */
export function withDriverReleases(
  changes: NodeChanges | undefined,
  entries: readonly PlanEntry[],
  objects: Objects,
): NodeChanges {
  const releases = entries
    .filter(
      ({ resource, before, after }) => resource.carrier === "helm" && (usualDriverOf(before) ?? usualDriverOf(after)),
    )
    .map((entry) => ({ resource: entry.resource, ...driversOf(entry, objects) }));
  const removed = releases.flatMap(({ resource, lost }) => lost.map((driver) => ({ driver, resource })));
  return {
    ...changes,
    removedDrivers: [...(changes?.removedDrivers ?? []), ...removed],
    installedDrivers: releases.flatMap(({ installed }) => installed),
  };
}

/** Values can rename a driver, so the release's own CSIDriver objects outrank the name of its chart. */
function driversOf(
  { resource, before, after }: PlanEntry,
  { changes, live }: Objects,
): Record<"lost" | "installed", readonly string[]> {
  const own = changes.filter(
    (change) => change.resource === resource && (change.before ?? change.after)?.kind === "CSIDriver",
  );
  const had = own.flatMap((change) => known(change.before?.name) ?? NONE);
  const usual = (release: Value | undefined): readonly string[] => {
    const driver = usualDriverOf(release);
    const object = live.findLast(({ kind, name }) => kind === "CSIDriver" && name === driver);
    const isOthers = object && !creates(resource.action) && isOfOtherRelease(object, before);
    return driver && !isOthers ? [driver] : NONE;
  };
  if (resource.action === "delete") return { lost: had.length > 0 ? had : usual(before), installed: NONE };
  const names = own.flatMap((change) => (isLeft(change) ? NONE : (change.after?.name ?? NONE)));
  if (names.some(isUnknown)) return { lost: NONE, installed: [...had, ...usual(after)] };
  const has = names.flatMap((name) => known(name) ?? NONE);
  if (has.length > 0) return { lost: had.filter((driver) => !has.includes(driver)), installed: has };
  const isPruned = own.some(({ action, delivery }) => action === "delete" && delivery.isPruned);
  return { lost: NONE, installed: isPruned ? NONE : usual(after) };
}

/** The release deletes the object, or leaves it behind for its resource policy. */
function isLeft({ action, resource }: Change): boolean {
  return action === "delete" || (action === "forget" && resource.action !== "forget");
}

/** An object with a resource policy may name a release that is long gone. */
function isOfOtherRelease(object: KubeObject, release: Value | undefined): boolean {
  const namesOther = (part: "name" | "namespace"): boolean => {
    const [owner, own] = [known(annotatedRelease(object)[part]), release?.at(part).text];
    return owner !== undefined && own !== undefined && owner !== own;
  };
  return (
    annotationOf(object, "helm.sh/resource-policy") === undefined && (namesOther("name") || namesOther("namespace"))
  );
}
