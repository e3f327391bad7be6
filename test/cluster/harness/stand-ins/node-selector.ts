import type { Json } from "../api";

function holds({ operator, values = [] }: Json, value: string | undefined): boolean {
  const results: Record<string, boolean> = {
    In: values.includes(value),
    NotIn: !values.includes(value),
    Exists: value !== undefined,
    DoesNotExist: value === undefined,
    Gt: Number(value) > Number(values[0]),
    Lt: Number(value) < Number(values[0]),
  };
  return results[operator];
}

/** Whether a `NodeSelector`, if there is one, admits the node. */
export function admits(selector: Json, { metadata }: Json): boolean {
  const matches = ({ matchExpressions = [], matchFields = [] }: Json) =>
    matchExpressions.every((expression: Json) => holds(expression, metadata.labels[expression.key])) &&
    matchFields.every((expression: Json) => holds(expression, metadata.name));
  return !selector || selector.nodeSelectorTerms.some(matches);
}
