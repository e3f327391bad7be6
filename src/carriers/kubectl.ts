import { groupOf, isModelled } from "../kinds";
import { UnknownValue } from "../kinds/raw";
import { isCustomGroup } from "../model/objects";
import { type Action, alters, removes, type Resource } from "../model/resource";
import type { PlanEntry } from "../terraform/plan-entry";
import { whyUnknown } from "../terraform/values/argument";
import { Value } from "../terraform/values/value";
import { InputError } from "../util/input-error";
import { asObject, asText, dig, type JsonObject } from "../util/json";
import { parseYamlDocuments } from "../util/yaml";
import {
  changesAt,
  DEEPEST_FIELD,
  type Live,
  originOf,
  PLAIN_DELIVERY,
  type RawChange,
  rawOf,
  type Reading,
} from "./carrier";
import { collectManifestSecrets } from "./kubectl-secrets";
import { identityIn, liveObject } from "./live";
import { writtenYamlBody } from "./yaml-body";

const MASK = "(sensitive value)";
const UNKNOWN_TEXT = new UnknownValue(["yaml_body"]);

/** `kubectl_manifest`. Of the plan only `yaml_body_parsed` is read: it is the copy that the provider itself prints. */
export function readKubectl(entry: PlanEntry, reading: Reading, cluster: Live): RawChange[] {
  const { resource } = entry;
  const [old, planned] = [entry.before, entry.after].map((values) => values && objectIn(values, entry, reading));
  if ([old, planned].some((json) => isRead(json, resource))) collectManifestSecrets(entry, old, planned, reading);
  const neverDeletes = entry.before?.at("apply_only").flag === true;
  const action: Action =
    !neverDeletes || !removes(resource.action) ? resource.action : resource.action === "delete" ? "forget" : "create";
  const delivery = {
    ...PLAIN_DELIVERY,
    waits: entry.after !== undefined && waits(asText(planned?.kind) ?? "", entry.after),
    awaitsDeletion: action !== "delete",
    deletesInForeground: entry.before !== undefined && deletesInForeground(entry.before),
    rollsOut: changesAt(action, Value.fromPlan(old), Value.fromPlan(planned), "spec", "template"),
    onExisting: "patches",
  } as const;
  const [before, after] = [action === "create" ? undefined : old, alters(action) ? planned : undefined];
  const patch = action === "update" ? { live: liveObject(cluster, identityIn(old)), lastApplied: old } : undefined;
  return [{ origin: originOf(entry, reading.terraform), action, before, after, patch, delivery }];
}

/** Bundles of CRDs are large, and parsing YAML is slow. */
function isRead(json: JsonObject | undefined, { action }: Resource): boolean {
  return isModelled(json) || isCustomGroup(groupOf(asText(json?.apiVersion) ?? "")) || removes(action);
}

function objectIn(values: Value, entry: PlanEntry, { notChecked, terraform }: Reading): JsonObject | undefined {
  const { resource } = entry;
  const [apiVersion, kind, uid] = ["api_version", "kind", "uid"].map((name) => values.at(name).text);
  const header = {
    apiVersion,
    kind,
    metadata: { name: values.at("name").text ?? UNKNOWN_TEXT, namespace: values.at("namespace").text, uid },
  };
  if (kind && !isRead(header, resource)) return header;
  const body = values.at("yaml_body_parsed").text;
  try {
    const written = body || values !== entry.after ? Value.unknown() : writtenYamlBody(entry, terraform);
    if (!body && !written.at("kind").text) throw new InputError(`unknown until apply${whyUnknown(written)}`);
    const json = asObject(body ? unmask(parseYamlDocuments(body)[0]) : rawOf(written, ["yaml_body"]));
    const namespace =
      rawOf(values.at("override_namespace"), ["override_namespace"]) || dig(json, "metadata", "namespace");
    return { ...json, metadata: { ...asObject(json.metadata), namespace, uid } };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    notChecked.push({ message: `the manifest could not be read: ${error.message}`, address: resource.address });
    return undefined;
  }
}

/** What `sensitive_fields` hides is as good as unknown. */
function unmask(value: unknown, depth = 0): unknown {
  if (value === MASK) return UNKNOWN_TEXT;
  if (typeof value !== "object" || value === null || depth > DEEPEST_FIELD) return value;
  if (Array.isArray(value)) return value.map((item) => unmask(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, unmask(inner, depth + 1)]));
}

/** Only the alekc fork has `delete_cascade`. */
function deletesInForeground(values: Value): boolean {
  const cascade = values.at("delete_cascade").text;
  return cascade ? cascade === "Foreground" : values.at("wait").flag === true;
}

function waits(kind: string, values: Value): boolean {
  const conditions = values.at("wait_for");
  if (kind === "PersistentVolumeClaim")
    return conditions.at(0, "field").items.some((field) => field.at("value").text === "Bound");
  // Only the alekc fork has `wait_for`, and only it waits for more than Deployments.
  const awaited = values.has("wait_for") ? ["Deployment", "StatefulSet", "DaemonSet"] : ["Deployment"];
  return conditions.length > 0 || (values.at("wait_for_rollout").flag !== false && awaited.includes(kind));
}
