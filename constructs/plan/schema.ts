// Terraform's JSON syntax writes a nested block and a map alike, and only a provider's schema tells them apart.
// These are the few facts of the schemas that a plan's shape depends on.

const MAPS = new Set([
  ...["annotations", "labels", "match_labels", "node_selector", "node_labels", "tags", "data", "binary_data"],
  ...["requests", "limits", "capacity", "hard", "min", "max", "default", "default_request", "max_limit_request_ratio"],
  ...["parameters", "volume_attributes", "options", "fields"],
]);
const OBJECTS = new Set(["manifest", "object", "wait_for", "timeouts"]);
const CLUSTER_SCOPED = /^kubernetes_(persistent_volume|storage_class|csi_driver|namespace|manifest)(_v1)?$/;

export const META_ARGUMENTS: ReadonlySet<string> = new Set([
  "count",
  "for_each",
  "provider",
  "depends_on",
  "lifecycle",
  "provisioner",
  "connection",
]);

export function isMapOfText(type: string, key: string): boolean {
  return MAPS.has(key) || (key === "selector" && /^kubernetes_(replication_controller|service)/.test(type));
}

export function isFreeObject(key: string): boolean {
  return OBJECTS.has(key);
}

export function isNamespaced(type: string): boolean {
  return type.startsWith("kubernetes_") && !CLUSTER_SCOPED.test(type);
}

/** The provider takes a claim's empty class for an unset one. A volume's it keeps. */
export function dropsEmptyClass(type: string, key: string): boolean {
  return key === "storage_class_name" && isNamespaced(type);
}

export function deliversObjects(type: string): boolean {
  return /^(kubernetes|kubectl|helm)_/.test(type);
}
