// EKS builds its storage add-ons from the drivers' own charts, and hands them `configuration_values`.
import { decodeObject } from "../../kinds/decode";
import type { PlanEntry } from "../../terraform/plan-entry";
import { Value } from "../../terraform/values/value";
import { NONE } from "../../util/collections";
import { InputError } from "../../util/input-error";
import { asObject, isObject, type JsonObject } from "../../util/json";
import { parseYamlDocuments } from "../../util/yaml";
import type { AddOn, CloudPlan } from "./cloud";

interface Chart {
  readonly daemonSet: string;
  /** From the values under `node`. */
  readonly tolerations: (node: JsonObject) => unknown;
}

const EVERY_TAINT = [{ operator: "Exists" }];

/** By driver, from the templates and values of kubernetes-sigs/aws-ebs-csi-driver and aws-efs-csi-driver. */
const CHARTS: ReadonlyMap<string, Chart> = new Map<string, Chart>([
  [
    "ebs.csi.aws.com",
    {
      daemonSet: "ebs-csi-node",
      tolerations: ({ tolerateAllTaints, tolerations = [{ operator: "Exists", effect: "NoExecute" }] }) =>
        tolerateAllTaints === false ? tolerations : EVERY_TAINT,
    },
  ],
  ["efs.csi.aws.com", { daemonSet: "efs-csi-node", tolerations: ({ tolerations = EVERY_TAINT }) => tolerations }],
]);

/** Undefined where its settings cannot be read. */
export function nodePluginsOf(addOn: PlanEntry, driver: string, plan: CloudPlan): AddOn["nodePlugins"] {
  const chart = CHARTS.get(driver);
  const values = chart && valuesOf(addOn);
  if (!chart || !values) return undefined;
  const main = asObject(values.node);
  const others = Object.entries(asObject(values.additionalDaemonSets)).map(([suffix, own]) => ({
    name: `${chart.daemonSet}-${settingsOf(addOn).sensitive ? "…" : suffix}`,
    node: filledFrom(main, asObject(own)),
  }));
  return [{ name: chart.daemonSet, node: main }, ...others].flatMap(({ name, node }) => {
    if (node.enableLinux === false) return NONE;
    const nodeSelector = { "kubernetes.io/os": "linux", ...asObject(node.nodeSelector) };
    const template = { spec: { nodeSelector, affinity: node.affinity, tolerations: chart.tolerations(node) } };
    const json = { apiVersion: "apps/v1", kind: "DaemonSet", metadata: { name }, spec: { template } };
    const object = decodeObject(json, { resource: addOn.resource }, plan.notChecked);
    return object?.kind === "Workload" ? { name, pod: object.pod, path: ["configuration_values"] } : NONE;
  });
}

/** Sprig's `merge`, which takes `false` and an empty list for unset. */
function filledFrom(defaults: JsonObject, own: JsonObject): JsonObject {
  const filled = Object.entries(own).flatMap(([key, value]) => {
    if (isObject(value)) return [[key, filledFrom(asObject(defaults[key]), value)]];
    return value && !(Array.isArray(value) && value.length === 0) ? [[key, value]] : NONE;
  });
  return { ...defaults, ...Object.fromEntries(filled) };
}

const settingsOf = (addOn: PlanEntry): Value => Value.of(addOn).noting({ conceals: false }).at("configuration_values");

/** No finding quotes them, so sensitive ones are read too. */
function valuesOf(addOn: PlanEntry): JsonObject | undefined {
  const settings = settingsOf(addOn);
  if (settings.unknown) return undefined;
  try {
    return /node|DaemonSets/.test(settings.text ?? "") ? asObject(parseYamlDocuments(settings.text ?? "")[0]) : {};
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
