import { NONE } from "../../model/collections";
import { identityOf, type KubeObject } from "../../model/objects";
import type { Resource } from "../../model/resource";
import type { Change, Gap } from "../../model/world";
import { isModelled } from "../decode";
import { asObject, dig } from "../json";
import { flattenLists } from "../snapshot";
import { decodeOrList } from "./reading";

export interface ManifestFile {
  readonly file: string;
  readonly objects: readonly unknown[];
}

/** `--manifests`: applied beside the plan, in no order with it, and Terraform waits for none of it. */
export function readFiles(files: readonly ManifestFile[], planned: readonly Change[], gaps: Gap[]): Change[] {
  // A rendered release and its `helm template` output are the same objects.
  const known = new Set(files.length > 0 ? planned.flatMap(({ after }) => (after ? identityOf(after) : [])) : []);
  const isNew = (object: KubeObject): boolean => known.size < known.add(identityOf(object)).size;
  return files.flatMap(({ file, objects }) => {
    const resource: Resource = {
      address: file,
      block: file,
      modulePath: NONE,
      mode: "managed",
      type: "",
      name: file,
      carrier: "file",
      action: "create",
      replacePaths: NONE,
      deposed: false,
    };
    return flattenLists(objects)
      .filter(
        (json) => (isModelled(json) || !asObject(json).kind) && !dig(json, "metadata", "annotations", "helm.sh/hook"),
      )
      .flatMap((json) => decodeOrList(json, { resource }, gaps) ?? [])
      .filter(isNew)
      .map((after) => ({ resource, action: "create", after, waits: false, rollsOut: false }));
  });
}
