import { apiKindOf, keyOf, type KubeObject } from "../../model/objects";
import type { Resource } from "../../model/resource";
import type { Fix } from "../finding";
import { hcl, quoted, shell, shellWord } from "./snippets";

const API_VERSIONS = new Map([
  ["StorageClass", "storage.k8s.io/v1"],
  ["CSIDriver", "storage.k8s.io/v1"],
  ["Job", "batch/v1"],
  ["CronJob", "batch/v1"],
  ...["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].map((kind) => [kind, "apps/v1"] as const),
]);

function importId(object: KubeObject, { carrier }: Resource): string {
  const { namespace, name } = object;
  const [kind, apiVersion] = [apiKindOf(object), API_VERSIONS.get(apiKindOf(object)) ?? "v1"];
  if (carrier === "manifest")
    return `apiVersion=${apiVersion},kind=${kind},${namespace && `namespace=${namespace},`}name=${name}`;
  return carrier === "kubectl" ? [apiVersion, kind, name, namespace].filter(Boolean).join("//") : keyOf(object);
}

const removedBlock = ({ block }: Resource): string[] => [
  "removed {",
  `  from = ${block}`,
  "  lifecycle {",
  "    destroy = false",
  "  }",
  "}",
];
const importBlock = (object: KubeObject, to: Resource): string[] => [
  "import {",
  `  to = ${to.address}`,
  `  id = ${quoted(importId(object, to))}`,
  "}",
];

/** How to give an object a new address without deleting it. */
export function moveFix(object: KubeObject, from: Resource, to: Resource): Fix {
  if (from.type === to.type)
    return hcl(
      "tell Terraform that it is the same object",
      "moved {",
      `  from = ${from.address}`,
      `  to   = ${to.address}`,
      "}",
    );
  return hcl(
    "the provider refuses `moved` between types, so forget the old address and import the new one",
    ...removedBlock(from),
    "",
    ...importBlock(object, to),
  );
}

export function importFix(object: KubeObject, to: Resource): Fix {
  return hcl("adopt the object that exists", ...importBlock(object, to));
}

/** `removed` names a whole block, so it cannot forget a single instance. */
export function forgetFix(resource: Resource): Fix {
  const text = "to keep it in the cluster, only remove it from the state";
  if (resource.reason === "delete_because_each_key" || resource.reason === "delete_because_count_index")
    return shell(text, `terraform state rm ${shellWord(resource.address)}`);
  return hcl(text, ...removedBlock(resource));
}
