import { expect, it } from "vitest";
import { CORRECT_PLANS } from "../rules/correct-plans";
import { Expression } from "../support/expressions";
import { isBlocks } from "../support/typed";
import { asResource, aws, DEFAULT_CLASS, reportOf, unknown } from "../support";

const MOST_RESOURCES = 6;

// An unknown name would make each reference to it unknown too, and a computed block that is unknown looks left out.
const BEYOND_TELLING = /metadata(\.0)?(\.name|\.namespace)?$|\.(node_affinity|claim_ref|strategy)$/;

/** Each attribute, and each list of blocks, which a dynamic block can make unknown as a whole. */
function pathsIn(body, path = []) {
  return Object.entries(body).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const isObject = typeof value === "object" && value !== null && !(value instanceof Expression);
    const here = [...path, key];
    if (isBlocks(value)) return [here, ...value.flatMap((block, index) => pathsIn(block, [...here, index]))];
    return [here, ...(isObject && here[0] === "manifest" ? pathsIn(value, here) : [])];
  });
}

function withAt(tree, [step, ...rest], change) {
  if (step === undefined) return change(tree);
  return Object.assign(Array.isArray(tree) ? [...tree] : { ...tree }, { [step]: withAt(tree?.[step], rest, change) });
}

const withUnknownAt = (resource, path) => ({
  ...resource,
  // The configuration does not show dynamic blocks.
  written: withAt(resource.written, path, (value) => (isBlocks(value) ? undefined : unknown())),
  planned: withAt(resource.planned, path, () => unknown()),
  stored: withAt(resource.stored, path, () => unknown()),
});

const SMALL_PLANS = Object.keys(CORRECT_PLANS).filter(
  (name) => CORRECT_PLANS[name][0].flat(2).length <= MOST_RESOURCES,
);

it.each(SMALL_PLANS)("%s gets no error, whichever value is unknown until apply", (name) => {
  const [given, existing = [], beside] = CORRECT_PLANS[name];
  const resources = given.flat(2).map(asResource);
  const altered = resources.filter(({ actions }) => actions.includes("create") || actions.includes("update"));
  const errors = altered.flatMap((resource) =>
    pathsIn(resource.written)
      .filter((path) => !BEYOND_TELLING.test(path.join(".")))
      .flatMap((path) => {
        const plan = resources.map((other) => (other === resource ? withUnknownAt(resource, path) : other));
        return reportOf({ plan, beside, cluster: aws(DEFAULT_CLASS, existing) })
          .findings.filter(({ severity }) => severity === "error")
          .map(({ rule }) => `${resource.type} ${path.join(".")}: ${rule}`);
      }),
  );
  expect(errors).toEqual([]);
});
