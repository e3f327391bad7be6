// EKS builds its storage add-ons from the drivers' own charts, and hands them `configuration_values`.
import { decodeObject } from "../../kinds/decode";
import type { PlanEntry } from "../../terraform/plan-entry";
import { Value } from "../../terraform/values/value";
import { InputError } from "../../util/input-error";
import { asObject, dig, type JsonObject } from "../../util/json";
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
export function nodePluginOf(addOn: PlanEntry, driver: string, plan: CloudPlan): AddOn["nodePlugin"] {
  const chart = CHARTS.get(driver);
  const node = chart && nodeValuesOf(addOn);
  if (!chart || !node) return undefined;
  const { daemonSet: name, tolerations } = chart;
  const nodeSelector = { "kubernetes.io/os": "linux", ...asObject(node.nodeSelector) };
  const template = { spec: { nodeSelector, affinity: node.affinity, tolerations: tolerations(node) } };
  const json = { apiVersion: "apps/v1", kind: "DaemonSet", metadata: { name }, spec: { template } };
  const object = decodeObject(json, { resource: addOn.resource }, plan.notChecked);
  const pod = object?.kind === "Workload" ? object.pod : undefined;
  return pod && { name, pod, path: ["configuration_values"] };
}

/** No finding quotes them, so sensitive ones are read too. */
function nodeValuesOf(addOn: PlanEntry): JsonObject | undefined {
  const settings = Value.of(addOn).noting({ conceals: false }).at("configuration_values");
  if (settings.unknown) return undefined;
  try {
    return settings.text?.includes("node") ? asObject(dig(parseYamlDocuments(settings.text), 0, "node")) : {};
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
