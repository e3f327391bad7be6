// A plan's configuration leaves dynamic blocks out. One over an unknown list is planned exactly as a block that is
// omitted and that the provider fills in. Only `relevant_attributes` shows that something refers to an unknown value.
import { withoutKeys } from "../../model/address";
import type { Path } from "../../model/resource";
import { groupBy, NONE, once } from "../../util/collections";
import { asArray, asObject, asText, dig } from "../../util/json";
import type { PlanEntry } from "../plan-entry";
import {
  type Configuration,
  type Expression,
  expressionsIn,
  inputOf,
  outputOf,
  readExpression,
  type Scope,
} from "./configuration";
import { resolveReference } from "./references";

/** No dynamic block goes through one of these, though a condition may test it. */
const IDENTIFIER = /^(id|uid|arn|name|namespace|self_link)$/;

/** Tells whether a resource may have a dynamic block that the plan does not show, over a list that is unknown. */
export function hiddenUnknowns(
  relevantAttributes: readonly unknown[],
  configuration: Configuration,
  entries: readonly PlanEntry[],
): (entry: PlanEntry) => boolean {
  const instances = once(() => groupBy(entries, ({ resource }) => resource.block));
  const byAddress = once(() => new Map(entries.map((entry) => [entry.resource.address, entry])));
  const unknowns = once(() => {
    return relevantAttributes.flatMap((json) => {
      const address = asText(dig(json, "resource")) ?? "";
      const path = asArray(dig(json, "attribute")) as Path;
      const [block, instance] = [withoutKeys(address), byAddress().get(address)];
      const values = (instance ? [instance] : (instances().get(block) ?? [])).map(({ after }) => after?.at(...path));
      const open = values.find((value) => value?.whollyKnown === false);
      const isPlain = path.length === 0 || open?.sensitive || IDENTIFIER.test(String(path.at(-1)));
      return open ? { reference: String([block, ...path]), isPlain } : [];
    });
  });
  const isAnyUnexplained = once(() => {
    const references = once(() => shownReferences(configuration));
    const shown = once(() => new Set(references().map(String)));
    // A plan lists a reference into a manifest's `object` as one to the whole.
    const holders = once(
      () =>
        new Set(
          references()
            .filter(endsInIdentifier)
            .map((path) => String(path.slice(0, 2))),
        ),
    );
    return unknowns().some(({ reference, isPlain }) => !(isPlain ? shown() : holders()).has(reference));
  });
  // In an update, a block that is omitted keeps what the state has.
  return ({ resource }) =>
    !configuration.blocks.get(resource.block)?.source &&
    (resource.action === "update" ? unknowns().length > 0 : isAnyUnexplained());
}

const endsInIdentifier = (reference: Path): boolean =>
  reference.length > 2 && IDENTIFIER.test(String(reference.at(-1)));

/** Each block and attribute that resources and the root's outputs visibly refer to, also through variables and outputs. */
function shownReferences({ blocks, root }: Configuration): Path[] {
  const shown: Path[] = [];
  const followed = new Set<string>();
  const follow = (expression: Expression | undefined, scope: Scope): void => {
    for (const reference of expression?.references ?? NONE) {
      if (followed.size === followed.add(scope.prefix + reference).size) continue;
      const referent = resolveReference(reference, scope, (address) => blocks.has(address));
      if (referent.kind === "resource") shown.push([referent.block, ...referent.rest]);
      else if (referent.kind === "variable" && scope.call) follow(inputOf(scope, referent.name), scope.call.parent);
      else if (referent.kind === "module" && referent.output)
        follow(readExpression(outputOf(referent.scope, referent.output)?.expression), referent.scope);
    }
  };
  for (const { scope, body, json } of blocks.values()) {
    for (const expression of expressionsIn(body())) follow(expression, scope);
    follow(readExpression(json.for_each_expression ?? json.count_expression), scope);
  }
  for (const name of Object.keys(asObject(dig(root.module, "outputs"))))
    follow(readExpression(outputOf(root, name)?.expression), root);
  return shown;
}
