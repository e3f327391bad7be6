// An uninstall goes by the manifest that Helm has stored, so no annotation can keep a claim from it.
import {
  annotatedRelease,
  annotationOf,
  type Claim,
  isCustomResource,
  keyOf,
  type KubeObject,
} from "../../model/objects";
import type { Resource } from "../../model/resource";
import type { Workload } from "../../model/workload";
import { code, named } from "../../rules/support/words";
import { NONE } from "../../util/collections";
import type { Situation } from "../situation";
import { NoSafeWay, type ObjectName } from "../steps";

export interface Uninstall {
  readonly release: ObjectName;
  /** As the cluster has them. */
  readonly workloads: readonly Workload[];
  /** Those that the uninstall deletes. */
  readonly claims: readonly Claim[];
}

export function uninstallOf(situation: Situation, resource: Resource, side: "before" | "after"): Uninstall {
  const release = situation.releaseOf(resource, side);
  const isOwn = (object: KubeObject): boolean => {
    const { name, namespace } = annotatedRelease(object);
    return name === release.name && namespace === release.namespace;
  };
  const isDeleted = (object: KubeObject): boolean =>
    isOwn(object) && annotationOf(object, "helm.sh/resource-policy") === undefined;
  const objects = situation.cluster.world.live.filter(isDeleted);
  const holder = objects.find(({ kind }) => kind === "PersistentVolume" || kind === "Namespace");
  if (holder) throw new NoSafeWay(`uninstalling release ${code(release.name)} would delete ${named(holder)}`);

  const workloads = [...situation.liveWorkloads().values()].filter(isDeleted);
  const changes = situation.changesByResource().get(resource) ?? NONE;
  if (changes.some(({ before, after }) => isCustomResource(before ?? after))) {
    const accounted = new Set(workloads.flatMap((set) => situation.claimsOf(set)).map(keyOf));
    const other = situation
      .liveClaims()
      .find(
        (one) =>
          one.namespace === release.namespace && one.phase === "Bound" && !isOwn(one) && !accounted.has(keyOf(one)),
      );
    if (other) throw new NoSafeWay(`an operator may delete ${named(other)} along with the release's custom resources`);
  }
  return { release, workloads, claims: objects.filter((object) => object.kind === "PersistentVolumeClaim") };
}
