import type { KubeObject } from "../../model/objects";
import type { Path, Resource } from "../../model/resource";
import type { Cause, Problem } from "../../predict/problem";
import type { ChainLink, Fix, Severity } from "../finding";

/** The attribute to change, as a path in the API object. */
export interface Target {
  readonly resource: Resource | undefined;
  readonly path: Path;
}

/** A problem in words. Its certainty and assumptions set the severity, up to `atMost`. */
export interface Explanation {
  readonly at: Target;
  readonly message: string;
  readonly notes?: readonly (string | false | undefined)[];
  readonly symptom?: string;
  readonly fixes: readonly (Fix | false | undefined)[];
  readonly chain?: readonly ChainLink[];
  readonly atMost?: Severity;
}

export interface Rule {
  readonly id: string;
  readonly summary: string;
  /** The gravest that it reports. */
  readonly severity: Severity;
  /** Nothing, for a problem that is another rule's. */
  readonly explain: (problem: Problem) => Explanation | undefined;
}

type Explainers = {
  readonly [K in Cause["kind"]]?: (cause: Problem<K>["cause"], problem: Problem) => Explanation | undefined;
};

export function defineRule({ causes, ...rule }: Omit<Rule, "explain"> & { readonly causes: Explainers }): Rule {
  const explainerOf = (problem: Problem): ((cause: Cause, problem: Problem) => Explanation | undefined) | undefined =>
    causes[problem.cause.kind] as never;
  return { ...rule, explain: (problem) => explainerOf(problem)?.(problem.cause, problem) };
}

/** A field of an object. That of a claim template is found inside its workload. */
export function at(object: KubeObject, ...path: Path): Target {
  return {
    resource: object.resource,
    path: object.kind === "PersistentVolumeClaim" ? [...object.path, ...path] : path,
  };
}

export function atResource(resource: Resource): Target {
  return { resource, path: [] };
}

export const CLASS_FIELD: Path = ["spec", "storageClassName"];
