export type Labels = ReadonlyMap<string, string>;

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** Every requirement must hold, so an empty selector matches everything. */
export type Selector = readonly Requirement[];

/** Any one term must hold. */
export type NodeTerms = readonly Selector[];

export const NO_LABELS: Labels = new Map();

export const HOSTNAME = "kubernetes.io/hostname";
export const ZONE = "topology.kubernetes.io/zone";
export const REGION = "topology.kubernetes.io/region";
export const BETA_ZONE = "failure-domain.beta.kubernetes.io/zone";
export const BETA_REGION = "failure-domain.beta.kubernetes.io/region";
/** A node's name is kept among its labels under this key, so that `matchFields` needs no matcher of its own. */
export const NODE_NAME = "metadata.name";

/** The deprecated topology labels, each with its successor. */
export const SUCCESSOR_LABELS: Labels = new Map([
  [BETA_ZONE, ZONE],
  [BETA_REGION, REGION],
]);

export function oneOf(key: string, values: readonly string[]): Requirement {
  return { key, operator: "In", values };
}

export function matches(selector: Selector, labels: Labels): boolean {
  for (const requirement of selector) if (!holds(requirement, labels.get(requirement.key))) return false;
  return true;
}

/** No terms at all is no constraint. */
export function matchesAny(terms: NodeTerms | undefined, labels: Labels): boolean {
  if (!terms) return true;
  for (const term of terms) if (matches(term, labels)) return true;
  return false;
}

function holds({ operator, values }: Requirement, value: string | undefined): boolean {
  switch (operator) {
    case "In":
      return value !== undefined && values.includes(value);
    case "NotIn":
      return value === undefined || !values.includes(value);
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
    case "Gt":
      return Number(value) > Number(values[0]);
    case "Lt":
      return Number(value) < Number(values[0]);
    default:
      return false;
  }
}
