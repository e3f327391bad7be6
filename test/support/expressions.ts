const UNKNOWN = Symbol("unknown until apply");

/** Stands for a value that the configuration does not write as a constant. */
export class Expression {
  constructor(
    readonly value,
    readonly references: string[],
    readonly isSensitive = false,
  ) {}
}

/** `via("var.class", "gp3")` is the reference `var.class`, whose value is `gp3`. */
export const via = (reference, value) => new Expression(value, [reference].flat().flatMap(withPrefixes));

export const unknown = (reference = "terraform_data.later.output") => via(reference, UNKNOWN);

export const sensitive = (value) => new Expression(value, ["var.secret"], true);

export const nameOf = (address, name = address.split(".").at(-1)) => via(`${address}.metadata[0].name`, name);

/** Terraform lists a traversal and then its prefixes, down to the resource or the variable. */
function withPrefixes(reference) {
  const steps = reference.match(/\.?[^.[]+|\[[^\]]+\]/g);
  const shortest = reference.startsWith("data.") ? 3 : 2;
  return steps.slice(shortest - 1).map((_, dropped) => steps.slice(0, steps.length - dropped).join(""));
}

export const mapValues = (object, change) =>
  Object.fromEntries(
    Object.entries(object)
      .map(([key, value]) => [key, change(value, key)])
      .filter(([, value]) => value !== undefined),
  );

function walk(tree, atLeaf) {
  if (tree instanceof Expression || typeof tree !== "object" || tree === null) return atLeaf(tree);
  return Array.isArray(tree) ? tree.map((item) => walk(item, atLeaf) ?? null) : mapValues(tree, (v) => walk(v, atLeaf));
}

export const isUnknown = (leaf) => leaf instanceof Expression && leaf.value === UNKNOWN;

export const valuesOf = (tree) =>
  walk(tree, (leaf) => (isUnknown(leaf) ? undefined : leaf instanceof Expression ? leaf.value : leaf));

export const unknownMaskOf = (tree) => walk(tree, (leaf) => isUnknown(leaf) || undefined);

export const sensitiveMaskOf = (tree) => walk(tree, (leaf) => leaf?.isSensitive || undefined);

export function leavesOf(tree) {
  const leaves = [];
  walk(tree, (leaf) => leaves.push(leaf));
  return leaves;
}

/** One attribute as `configuration` has it. */
export function expressionOf(tree) {
  const expressions = leavesOf(tree).filter((leaf) => leaf instanceof Expression);
  if (expressions.length === 0) return { constant_value: tree };
  const references = expressions.flatMap((expression) => expression.references);
  return references.length > 0 ? { references } : {};
}
