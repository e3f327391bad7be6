// The claims that an operator deletes or releases. Each of its templates has rules of its own.
import { type Claim, type Key, keyIn, type Owner } from "../../model/objects";
import type { Resource } from "../../model/resource";
import { isUnknown, knownItems } from "../../model/unknown";
import { hasOrdinal, ordinalsOf, templateClaimName, type Workload } from "../../model/workload";
import type { Change } from "../../model/world";
import { NONE } from "../../util/collections";
import type { Entry } from "../cluster/inventory";
import type { Removal } from "../problem";

/** @param most Replicas that are followed. */
export function operatorRemovals(
  entry: Entry<Workload>,
  successor: Resource | undefined,
  most: number,
): (readonly [Key, Removal])[] {
  const { planned, remover, writer } = entry;
  const set = remover?.before ?? entry.current;
  if (!set) return [];
  const ordinals = ordinalsOf(set, most);
  const removing = (template: Claim, removal: Removal, some = ordinals): (readonly [Key, Removal])[] =>
    some.map((ordinal) => [keyIn(set.namespace, templateClaimName(template, set, ordinal)), removal]);
  return knownItems(set.claimTemplates).flatMap((template) => {
    const { withSet, whenRemoved } = template.operated?.deleted ?? {};
    if (remover) {
      const why = set.operated?.deletedFor;
      const removal: Removal = why
        ? { how: "operator", change: remover, why, template }
        : { how: "owner", change: remover, successor };
      return withSet ? removing(template, removal) : [];
    }
    if (writer?.action !== "update" || !planned) return [];
    const kept = knownItems(planned.claimTemplates).find(({ name }) => name === template.name);
    if (!kept)
      return whenRemoved
        ? removing(template, { how: "operator", change: writer, why: "volume-removed", template })
        : [];
    if (!kept.operated?.deleted.onScaleDown || isUnknown(planned.replicas)) return [];
    return removing(
      template,
      { how: "scaled-down", change: writer },
      ordinals.filter((ordinal) => !hasOrdinal(planned, ordinal)),
    );
  });
}

/** Tells whether the operator takes an owner's reference off a claim, when this change deletes that owner. */
export function releaseFinder(
  entries: Iterable<Entry<Workload>>,
  most: number,
): (claim: Key, owner: Owner, change: Change) => boolean {
  const released = new Map<Key, { readonly kind: string; readonly resource: Resource }>();
  for (const { remover } of entries) {
    const set = remover?.before;
    if (!remover || !set?.operated?.releasesClaims) continue;
    for (const template of knownItems(set.claimTemplates))
      for (const ordinal of template.operated?.deleted.withSet ? NONE : ordinalsOf(set, most))
        released.set(keyIn(set.namespace, templateClaimName(template, set, ordinal)), {
          kind: set.operated.of,
          resource: remover.resource,
        });
  }
  return (claim, { kind }, { resource }) => {
    const by = released.get(claim);
    return by?.kind === kind && by.resource === resource;
  };
}
