import { PLATFORMS, type ShippedClass } from "../../catalog/platforms";
import type { CloudDisk, FargateSelector } from "../../model/cloud";
import type { PlanEntry } from "../../terraform/plan-entry";
import { asObject, dig } from "../../util/json";
import { parseYamlDocuments } from "../../util/yaml";
import { withoutCredentials } from "./aws-credentials";
import { NODE_GROUPS, readNodeGroup, SUBNET_ID, zonesOfSubnets } from "./aws-node-groups";
import { nodePluginsOf } from "./aws-node-plugins";
import type { AddOn, Cloud, CloudPlan, ClusterFacts, ClusterParts } from "./cloud";
import { Value } from "../../terraform/values/value";
import { isSetToUnknown, reportedLinkOf } from "./links";
import { allKnown, lastSegment } from "./names";

const EBS_DRIVER = "ebs.csi.aws.com";
const AUTO_MODE_DRIVER = "ebs.csi.eks.amazonaws.com";
const AUTO_MODE_STORAGE = ["storage_config", 0, "block_storage", 0, "enabled"];

export const ADD_ON_DRIVERS = new Map([
  ["aws-ebs-csi-driver", EBS_DRIVER],
  ["aws-efs-csi-driver", "efs.csi.aws.com"],
  ["aws-fsx-csi-driver", "fsx.csi.aws.com"],
  ["aws-mountpoint-s3-csi-driver", "s3.csi.aws.com"],
]);

const EBS_DEFAULT_CLASS: ShippedClass = {
  name: "ebs-csi-default-sc",
  provisioner: EBS_DRIVER,
  bindingMode: "WaitForFirstConsumer",
  isDefault: true,
  expandable: true,
};

/** Resources that bring nodes whose zones and labels the plan does not show. */
const NODE_SOURCES = /^(aws_autoscaling_group|aws_eks_fargate_profile|spotinst_ocean_aws|castai_eks_cluster)$/;
/** Karpenter finds its subnets by the first tag; an instance joins a cluster by the second. */
const KARPENTER_TAG = "karpenter.sh/discovery";
const CLUSTER_TAG = "kubernetes.io/cluster/";

export const AWS: Cloud = {
  service: {
    clusterType: "aws_eks_cluster",
    memberTypes: {
      aws_eks_node_group: "cluster_name",
      aws_eks_addon: "cluster_name",
      aws_eks_fargate_profile: "cluster_name",
    },
    describe,
    pools: NODE_GROUPS,
  },
  disks: {
    aws_ebs_volume: {
      // `vol-1`, or the in-tree plugin's `aws://eu-west-1a/vol-1`
      matcher: (disk) => {
        const id = disk.at("id").text;
        return (handle) => lastSegment(handle) === id;
      },
      zones: (disk) => allKnown([disk.at("availability_zone").text]),
      survives: (disk) => disk.at("final_snapshot").flag === true,
    },
    aws_efs_file_system: { matcher: fileSystemMatcher, mountTargets },
  },
};

function describe({ cluster, values, members }: ClusterParts, plan: CloudPlan): ClusterFacts {
  const autoMode = values.mayBeOn("compute_config", 0, "enabled");
  const ofType = (type: string): PlanEntry[] => members.filter(({ resource }) => resource.type === type);
  const addOns = ofType("aws_eks_addon").flatMap((addOn) => readAddOn(addOn, plan));
  // Auto Mode brings no class, but a cluster that also has the EBS add-on can use the `gp2` of any EKS cluster.
  const gp2 = autoMode && addOns.some(({ driver }) => driver === EBS_DRIVER);
  const hasOtherNodes =
    autoMode || values.at("remote_network_config").items.length > 0 || plan.lasting.some(bringsNodes);
  // Only a cluster that the plan holds has all its node groups there.
  const groups = cluster?.resource.mode === "managed" && !hasOtherNodes ? ofType("aws_eks_node_group") : [];
  return {
    fargate: ofType("aws_eks_fargate_profile").flatMap(fargateSelectors),
    addOnsWithoutCredentials: ofType("aws_eks_addon").flatMap((addOn) => {
      const driver = ADD_ON_DRIVERS.get(Value.of(addOn).at("addon_name").text ?? "");
      return (driver && withoutCredentials(addOn, driver, groups, plan)) || [];
    }),
    platform: autoMode ? "eks-auto" : "eks",
    pools: ofType("aws_eks_node_group").map((group) => readNodeGroup(group, plan)),
    autoscales: hasOtherNodes,
    removedDrivers:
      values.at(...AUTO_MODE_STORAGE).flag === false ? [{ driver: AUTO_MODE_DRIVER, path: AUTO_MODE_STORAGE }] : [],
    addOns: gp2 ? [...addOns, { driver: EBS_DRIVER, classes: PLATFORMS.eks.classes }] : addOns,
  };
}

/** One that is not wholly known is taken to select nothing. */
function fargateSelectors(profile: PlanEntry): FargateSelector[] {
  return Value.of(profile)
    .at("selector")
    .items.flatMap((selector) => {
      const [namespace, { labels }] = [selector.at("namespace").text, selector.at("labels")];
      return namespace && labels ? { resource: profile.resource, namespace, labels } : [];
    });
}

/** A file system that exists, and has no mount target in the plan, may have them elsewhere. */
function mountTargets(fileSystem: PlanEntry, plan: CloudPlan): Pick<CloudDisk, "mountZones" | "assumption"> {
  const zones: (string | undefined)[] = [];
  let assumption: string | undefined;
  for (const target of plan.ofType("aws_efs_mount_target").filter(({ resource }) => resource.action !== "delete")) {
    const served = reportedLinkOf(target, ["file_system_id"], ["aws_efs_file_system", "id"], plan);
    if (served?.targets.length !== 1 && !Value.of(target).at("file_system_id").text) return {};
    assumption ??= served?.assumption;
    if (served?.targets[0] !== fileSystem) continue;
    const own = Value.of(target).at("availability_zone_name").text;
    const subnet = own ? undefined : reportedLinkOf(target, ["subnet_id"], SUBNET_ID, plan);
    assumption ??= subnet?.assumption;
    zones.push(own ?? (subnet?.targets.length === 1 ? zonesOfSubnets(subnet)?.[0] : undefined));
  }
  const { mode, action } = fileSystem.resource;
  const mountZones = mode === "managed" && (zones.length > 0 || action === "create") ? allKnown(zones) : undefined;
  return mountZones ? { mountZones, assumption } : {};
}

/** Such resources name their cluster only in user data or chart values, so they count for every cluster. */
function bringsNodes(entry: PlanEntry): boolean {
  const { type, block } = entry.resource;
  const tags = Object.keys(asObject(entry.after?.at("tags").json));
  return (
    NODE_SOURCES.test(type) ||
    /karpenter/i.test(`${block} ${Value.of(entry).at("chart").text ?? ""}`) ||
    tags.includes(KARPENTER_TAG) ||
    (type === "aws_instance" && tags.some((tag) => tag.startsWith(CLUSTER_TAG)))
  );
}

function readAddOn(entry: PlanEntry, plan: CloudPlan): AddOn[] {
  const name = Value.of(entry).at("addon_name");
  return [...ADD_ON_DRIVERS]
    .filter(([addOn]) => name.unknown || addOn === name.text)
    .map(([, driver]) => ({
      driver,
      resource: entry.resource,
      isPreserved: Value.of(entry).at("preserve").flag,
      nodePlugins: nodePluginsOf(entry, driver, plan),
      classes: driver === EBS_DRIVER && addsDefaultClass(entry, plan) ? [EBS_DEFAULT_CLASS] : [],
    }));
}

/** Settings that cannot be read may ask for the class, so its absence would be a guess. */
function addsDefaultClass(addOn: PlanEntry, plan: CloudPlan): boolean {
  const settings = Value.of(addOn).at("configuration_values");
  if (settings.computed) return isSetToUnknown(addOn, ["configuration_values"], plan);
  if (!settings.text?.includes("defaultStorageClass")) return settings.unknown;
  try {
    // EKS takes JSON or YAML.
    return dig(parseYamlDocuments(settings.text), 0, "defaultStorageClass", "enabled") === true;
  } catch {
    return true;
  }
}

/** `fs-1`, `fs-1:/path:fsap-2`, `efs:fs-1`, a DNS name that holds the id, or the address of a mount target. */
function fileSystemMatcher(fileSystem: Value, plan: CloudPlan): (handle: string) => boolean {
  const id = fileSystem.at("id").text;
  if (!id) return () => false;
  const addresses = plan
    .ofType("aws_efs_mount_target")
    .flatMap(({ before, after }) => [before?.json, after?.json].map(asObject))
    .filter((target) => target?.file_system_id === id)
    .map((target) => target?.ip_address);
  return (handle) => {
    const host = handle.replace(/^efs:/, "").split(":")[0] ?? "";
    return addresses.includes(handle) || host.split(".").includes(id);
  };
}
