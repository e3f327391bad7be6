// Terraform resources that carry API objects, and what a plan does with them.
import { stringify } from "yaml";
import { Expression, unknown, valuesOf } from "./expressions";
import { bodyOf, typeOf, uidOf, WAITS, withComputed } from "./typed";

export const CLAIM = "kubernetes_persistent_volume_claim_v1.data";
export const VOLUME = "kubernetes_persistent_volume_v1.disk";
export const CLASS = "kubernetes_storage_class_v1.fast";
export const NAMESPACE = "kubernetes_namespace_v1.shop";
export const POD = "kubernetes_pod_v1.app";
export const DEPLOYMENT = "kubernetes_deployment_v1.app";
export const SET = "kubernetes_stateful_set_v1.db";

const labelOf = ({ metadata }) => valuesOf(metadata.name) ?? "generated";

/** `written` is its configuration, `planned` its values in a create, and `stored` those in the state. */
export const resource = (type, name, written, planned = written, stored = planned) => ({
  type,
  name,
  written,
  planned,
  stored,
  actions: ["create"],
});

export function typed(object, settings = {}) {
  const written = { ...bodyOf(object), ...settings };
  const values = { ...(WAITS[object.kind] && { [WAITS[object.kind]]: true }), ...written };
  const [planned, stored] = [false, true].map((exists) => withComputed(values, object, exists));
  return resource(typeOf(object), labelOf(object), written, planned, stored);
}

/** Terraform does not wait for it to bind or to roll out. */
export const unawaited = (object) => typed(object, { [WAITS[object.kind]]: false });

export function manifest(object, settings = {}) {
  const written = { manifest: object, ...settings };
  const live = { ...object, metadata: { ...object.metadata, uid: uidOf(object) } };
  return resource("kubernetes_manifest", labelOf(object), written, written, { ...written, object: live });
}

export function kubectl(object, settings = {}, body = stringify(valuesOf(object))) {
  const written = { yaml_body: new Expression(body, [], true), ...settings };
  const { apiVersion, kind, metadata } = object;
  const values = { api_version: apiVersion, kind, name: metadata.name, yaml_body_parsed: body, wait_for_rollout: true };
  const planned = { ...values, ...written, uid: unknown() };
  return resource("kubectl_manifest", labelOf(object), written, planned, { ...planned, uid: uidOf(object) });
}

/** Without `objects`, the chart is not rendered. */
export function helm(objects?, settings = {}) {
  const written = { name: "chart", namespace: "default", chart: "./chart", ...settings };
  const entries = objects?.map((object) => [`${object.kind.toLowerCase()}/v1/${labelOf(object)}`, valuesOf(object)]);
  const manifest = entries ? JSON.stringify(Object.fromEntries(entries)) : null;
  return resource("helm_release", "chart", written, { wait: true, wait_for_jobs: false, manifest, ...written });
}

/** A bare API object stands for the creation of its typed resource. */
export const asResource = (given) => (given.actions ? given : typed(given));

/** Sets `name`, `type`, `index`, `module`, `alias`, `dependsOn`, `forEach`, or what the state has `recorded`. */
export const placed = (given, placement) => ({ ...asResource(given), ...placement });

export const dependent = (given, ...dependsOn) => placed(given, { dependsOn });

const change = (actions, before, after, rest) => ({
  ...asResource(after),
  before: asResource(before).stored,
  actions,
  ...rest,
});

export const kept = (given, rest?) => change(["no-op"], given, given, rest);

export const updated = (before, after, rest?) => change(["update"], before, after, rest);

export const replaced = (before, after = before, rest?) =>
  change(["delete", "create"], before, after, { reason: "replace_because_cannot_update", ...rest });

export const replacedCreatingFirst = (before, after) => replaced(before, after, { actions: ["create", "delete"] });

export const deleted = (given, rest?) =>
  change(["delete"], given, given, { reason: "delete_because_no_resource_config", written: undefined, ...rest });

/** As under `-destroy`. */
export const destroyed = (given) => change(["delete"], given, given, {});

export const forgotten = (given) => deleted(given, { actions: ["forget"] });

export const imported = (given) => kept(given, { importing: { id: "imported" } });

/** In the state, and left out by `-target`. */
export const untargeted = (given) => kept(given, { actions: [] });

export const dataSource = (given) => placed(untargeted(given), { mode: "data" });
