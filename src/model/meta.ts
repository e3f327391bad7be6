import { type StringMap, valueIn } from "./labels";
import type { Resource } from "./resource";
import { isUnknown, type Name, show } from "./unknown";

/** On a pod or a node, it keeps Karpenter from replacing the node of its own accord. */
export const DO_NOT_DISRUPT_ANNOTATION = "karpenter.sh/do-not-disrupt";
/** `"true"` on a claim, a class or a namespace: its data may be deleted without an alarm. */
export const DISPOSABLE_ANNOTATION = "pvc-preflight/disposable";

export interface NamespacedName {
  /** Empty for a cluster-scoped object. */
  readonly namespace: Name;
  readonly name: Name;
}

export interface Owner {
  readonly apiVersion?: string;
  readonly kind: string;
  readonly name: string;
  readonly uid?: string;
}

export interface Meta extends NamespacedName {
  readonly annotations: StringMap;
  readonly uid?: string;
  readonly owners: readonly Owner[];
  /** The Terraform resource that declares the object. Absent for what only the cluster has. */
  readonly resource?: Resource;
}

declare const KEY: unique symbol;

/** Finds an object in a map, and is never taken apart: whoever needs the name keeps it beside the key. */
export type Key = string & { readonly [KEY]: true };

/** `namespace/name`, or the bare name of a cluster-scoped object. */
export function keyOf({ namespace, name }: NamespacedName): Key {
  return keyIn(namespace, name);
}

export function keyIn(namespace: Name, name: Name): Key {
  return (namespace === "" ? show(name) : `${show(namespace)}/${show(name)}`) as Key;
}

/** A key that tells kinds apart too. */
export function keyWithKind(kind: string, name: NamespacedName): Key {
  return `${kind}/${keyOf(name)}` as Key;
}

export function keyOfRef(ref: NamespacedName & { readonly kind: string }): Key {
  return keyWithKind(ref.kind, ref);
}

export function shown({ namespace, name }: NamespacedName): { namespace: string; name: string } {
  return { namespace: show(namespace), name: show(name) };
}

/** Its name or its namespace is unknown until apply. */
export function isUnnamed({ namespace, name }: NamespacedName): boolean {
  return isUnknown(namespace) || isUnknown(name);
}

export function annotationOf({ annotations }: Meta, key: string): Name | undefined {
  return valueIn(annotations, key);
}

/** The Helm release that its annotations name. */
export function annotatedRelease(object: Meta): Partial<NamespacedName> {
  return {
    name: annotationOf(object, "meta.helm.sh/release-name"),
    namespace: annotationOf(object, "meta.helm.sh/release-namespace"),
  };
}
