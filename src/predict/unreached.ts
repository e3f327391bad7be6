import { addTo } from "../model/collections";
import type { Resource } from "../model/resource";
import { dependsOn, type World } from "../model/world";
import { type Failure, isSure } from "./outcomes";
import type { Hindrance } from "./simulate/run";

/** Finds the failure that keeps Terraform from a resource. A dependency on a block is one on all its instances. */
export function unreachedFinder(
  { order }: World,
  failures: readonly Failure[],
): (resource: Resource, own: ReadonlySet<Resource>) => Hindrance | undefined {
  const byBlock = new Map<string, Failure[]>();
  const weight = (failure: Failure): number => Number(failure.certain) + 2 * Number(isSure(failure.fault));
  for (const failure of failures.toSorted((a, b) => weight(b) - weight(a)))
    addTo(byBlock, failure.resource.block, failure);
  return (resource, own) => {
    let worst: Failure | undefined;
    for (const block of order.dependencies(resource).keys()) {
      const failure = byBlock
        .get(block)
        ?.find((candidate) => !own.has(candidate.resource) && dependsOn(order, resource, candidate.resource));
      if (failure && (!worst || weight(failure) > weight(worst))) worst = failure;
    }
    return (
      worst && {
        when: "unreached",
        certain: worst.certain,
        fault: { key: worst.fault.key, doubts: worst.fault.doubts },
      }
    );
  };
}
