import type { Requirement } from "../../model/labels";
import type { Taint } from "../../model/objects";
import { alters } from "../../model/resource";
import type { PlanEntry } from "../../terraform/plan-entry";
import { Value } from "../../terraform/values/value";
import { NONE } from "../../util/collections";
import { registrationIn } from "./aws-user-data";
import type { CloudPlan, ManagedPool, PoolService } from "./cloud";
import { type Link, linkOf, reportedLinkOf, type Target } from "./links";
import { allKnown } from "./names";
import { firstChange, INSTANCE_TYPE, poolLabels, taintBlocks, zoneList } from "./pool";

export const NAME_LABEL = "eks.amazonaws.com/nodegroup";
const CAPACITY_TYPE_LABEL = "eks.amazonaws.com/capacityType";

/** What holds of a node that no managed node group makes. */
export const OUTSIDE_NODE_GROUPS: readonly Requirement[] = [NAME_LABEL, CAPACITY_TYPE_LABEL].map((key) => ({
  key,
  operator: "DoesNotExist",
  values: [],
}));

export const SUBNET_ID: Target = ["aws_subnet", "id"];

export const NODE_GROUPS: PoolService = {
  nameLabels: [NAME_LABEL],
  nameAttribute: "node_group_name",
  zonesFrom: ["aws_subnet", "availability_zone"],
  attributes: {
    zones: [["subnet_ids"]],
    labels: [["labels"]],
    taints: [["taint"]],
    machineType: [["instance_types"]],
    size: [["scaling_config", 0, "desired_size"], ["scaling_config"]],
  },
  // The provider calls `UpdateNodegroupVersion` for these, which replaces every node.
  recreation: (before, after) => {
    const change = firstChange(before, after, "upgraded", [
      ["version"],
      ["release_version"],
      ["launch_template", 0, "version"],
      ["launch_template"],
    ]);
    if (change?.path?.[0] !== "launch_template") return change;
    if (after.isTemplateChanged) return { ...change, assumption: undefined };
    // The state holds a number, so `$Latest` and `$Default` differ from it in every plan.
    const version = after.values.at("launch_template", 0, "version").text;
    return version?.startsWith("$")
      ? { ...change, assumption: `\`${version}\` is not the version that the nodes run` }
      : change;
  },
};

export function readNodeGroup(entry: PlanEntry, plan: CloudPlan): ManagedPool {
  const values = Value.of(entry);
  const size = (name: string): number | undefined => values.at("scaling_config", 0, name).number;
  const instanceTypes = values.at("instance_types").texts;
  const name = values.at("node_group_name").text;
  const [, processor] = /_(x86|ARM)_64/.exec(values.at("ami_type").text ?? "") ?? [];
  const templates = launchTemplates(entry, plan);
  const subnets = reportedLinkOf(entry, ["subnet_ids"], SUBNET_ID, plan);
  const zones = zoneList(subnets && zonesOfSubnets(subnets));
  return {
    resource: entry.resource,
    block: [],
    values,
    name,
    hasNamePrefix: values.at("node_group_name_prefix").text !== undefined,
    zones,
    zonesAssumption: zones && subnets?.assumption,
    subnets: values.at("subnet_ids").texts,
    ...poolLabels(values.at("labels"), {
      [NAME_LABEL]: name,
      [CAPACITY_TYPE_LABEL]: values.at("capacity_type").text,
      "kubernetes.io/arch": processor && (processor === "ARM" ? "arm64" : "amd64"),
      [INSTANCE_TYPE]: instanceTypes?.length === 1 ? instanceTypes[0] : undefined,
    }),
    userData: templates && userDataOf(entry, templates),
    isTemplateChanged: templates?.some(({ resource }) => alters(resource.action)),
    taints: [
      ...taintBlocks(values.at("taint")),
      ...(templates ?? NONE).flatMap((template) => taintsOf(values, template)),
    ],
    size: size("desired_size"),
    maxSize: size("max_size"),
    autoscales: (size("max_size") ?? Infinity) > (size("min_size") ?? 0),
  };
}

/** Those that its user data gives the kubelet. A plan shows only a template's latest version. */
function taintsOf(group: Value, template: PlanEntry): readonly Taint[] {
  const [version, values] = [group.at("launch_template", 0, "version"), Value.of(template)];
  const isLatest =
    version.unknown || ["$Latest", String(values.at("latest_version").number)].includes(version.text ?? "");
  return isLatest ? registrationIn(values.at("user_data")).taints : NONE;
}

export function zonesOfSubnets({ targets }: Link): string[] | undefined {
  return allKnown(targets.map((subnet) => Value.of(subnet).at("availability_zone").text));
}

/** Undefined if it has none. Empty unless the plan is known to hold it. */
function launchTemplates(group: PlanEntry, plan: CloudPlan): readonly PlanEntry[] | undefined {
  const block = Value.of(group).at("launch_template");
  if (!block.unknown && !block.items.length) return undefined;
  const link = launchTemplateOf(group, plan);
  return link && !link.assumption ? link.targets : [];
}

export function launchTemplateOf(group: PlanEntry, plan: CloudPlan): Link | undefined {
  const by = (attribute: string): Link | undefined =>
    linkOf(group, ["launch_template", 0, attribute], ["aws_launch_template", attribute], plan);
  return by("id") ?? by("name");
}

/** A launch template's user data can give the kubelet any label. */
function userDataOf(group: PlanEntry, templates: readonly PlanEntry[]): ManagedPool["userData"] {
  const differs = ({ before, after }: PlanEntry, attribute: string): boolean =>
    after?.at(attribute).whollyKnown !== true || after.at(attribute).differsFrom(before?.at(attribute));
  if (templates.length === 0) return differs(group, "launch_template") ? "changed" : "same";
  const withData = templates.filter((template) => {
    const userData = Value.of(template).at("user_data");
    return userData.unknown || userData.text !== undefined;
  });
  if (withData.length === 0) return undefined;
  return withData.some((template) => differs(template, "user_data")) ? "changed" : "same";
}
