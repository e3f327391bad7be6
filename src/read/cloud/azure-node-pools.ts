import { alters, type Path } from "../../model/resource";
import type { PlanEntry } from "../../terraform/plan-entry";
import { Value } from "../../terraform/values/value";
import type { CloudPlan, ManagedPool, PoolService, Recreation } from "./cloud";
import { firstChange, INSTANCE_TYPE, OS, parseTaint, poolLabels, zoneList } from "./pool";

const PRIORITY = "kubernetes.azure.com/scalesetpriority";
const NAME_LABEL = "kubernetes.azure.com/agentpool";
const PATCHED_VERSION: Path = ["body", "properties", "orchestratorVersion"];

/**
 * For these the provider rotates the pool: it adds one under `temporary_name_for_rotation`, deletes this one, makes it
 * anew and deletes the temporary one. Two have another name before version 4.
 */
const ROTATING: readonly Path[] = [
  "vm_size",
  "zones",
  "name",
  "fips_enabled",
  "host_encryption_enabled",
  "enable_host_encryption",
  "node_public_ip_enabled",
  "enable_node_public_ip",
  "kubelet_config",
  "kubelet_disk_type",
  "linux_os_config",
  "max_pods",
  "only_critical_addons_enabled",
  "os_disk_size_gb",
  "os_disk_type",
  "pod_subnet_id",
  "snapshot_id",
  "ultra_ssd_enabled",
  "vnet_subnet_id",
].map((name) => [name]);

export const AGENT_POOLS: PoolService = {
  nameLabels: [NAME_LABEL, "agentpool"],
  nameAttribute: "name",
  attributes: {
    zones: [["zones"]],
    labels: [["node_labels"], ["mode"]],
    taints: [["node_taints"], ["only_critical_addons_enabled"]],
    machineType: [["vm_size"]],
    size: [["node_count"], ["max_count"]],
  },
  // An upgrade reimages each node, which wipes its disks.
  recreation: (before, after) => firstChange(before, after, "replaced", ROTATING) ?? upgradeOf(before, after),
};

/** A minor version stands for whichever of its patches the nodes run. */
const isWithin = (version: string, minor: string): boolean => `${version}.`.startsWith(`${minor}.`);

function upgradeOf(before: ManagedPool, after: ManagedPool): Recreation | undefined {
  const [old, fresh] = [before, after].map(({ values }) => values.at("orchestrator_version").text);
  const ofSystem = firstChange(before, after, "upgraded", [["os_sku"]]);
  if (old && fresh && isWithin(old, fresh)) return ofSystem;
  const change = firstChange(before, after, "upgraded", [["orchestrator_version"], ["os_sku"]]);
  return change && old && fresh && isWithin(fresh, old)
    ? (ofSystem ?? { ...change, assumption: "the nodes do not run that patch already" })
    : change;
}

/** The cluster's settings for which AKS reimages the nodes of every pool. */
export function reimagingOfAll(cluster: PlanEntry): Recreation | undefined {
  return cluster.resource.action === "update" ? (changeOfNetwork(cluster) ?? changeOfProxy(cluster)) : undefined;
}

function changeOfNetwork({ resource, before, after }: PlanEntry): Recreation | undefined {
  const pathOf = (setting: string): Path => ["network_profile", 0, setting];
  const was = (setting: string): string | undefined => before?.at(...pathOf(setting)).text;
  const becomes = (setting: string, ...values: string[]): boolean =>
    values.some((value) => after?.at(...pathOf(setting)).text === value && was(setting) !== value);
  const setting =
    (becomes("network_plugin_mode", "overlay") && "network_plugin_mode") ||
    (becomes("network_data_plane", "cilium") && "network_data_plane") ||
    (becomes("network_policy", "azure", "calico") && "network_policy");
  return setting ? { reason: "upgraded", resource, path: pathOf(setting) } : undefined;
}

/** `no_proxy` is left out: AKS adds to it, so that many plans change it for ever. */
function changeOfProxy({ resource, before, after }: PlanEntry): Recreation | undefined {
  const path = ["http_proxy", "https_proxy", "trusted_ca"]
    .map((setting): Path => ["http_proxy_config", 0, setting])
    .find((each) => after?.at(...each).text && after.at(...each).differsFrom(before?.at(...each)));
  const assumption = "AKS reimages the nodes for a new proxy, as it does under `az aks update`";
  return path && { reason: "upgraded", resource, path, assumption };
}

export function readPool(entry: PlanEntry, block: Path, location: Value, plan: CloudPlan): ManagedPool {
  const values = Value.of(entry).at(...block);
  // The provider renamed the setting in version 4.
  const autoscales = values.mayBeOn("auto_scaling_enabled") || values.mayBeOn("enable_auto_scaling");
  const name = values.at("name").text;
  const mode = block.length > 0 ? "System" : values.at("mode").text;
  const spot = values.at("priority").text === "Spot";
  const taints = new Set([
    ...values.at("node_taints").items.map(({ text }) => text),
    spot ? `${PRIORITY}=spot:NoSchedule` : undefined,
    values.at("only_critical_addons_enabled").flag ? "CriticalAddonsOnly=true:NoSchedule" : undefined,
  ]);
  return {
    resource: entry.resource,
    block,
    values,
    name,
    zones: zoneLabels(location, values.at("zones").texts),
    ...poolLabels(values.at("node_labels"), {
      agentpool: name,
      [NAME_LABEL]: name,
      "kubernetes.azure.com/mode": mode?.toLowerCase(),
      [PRIORITY]: spot ? "spot" : undefined,
      [INSTANCE_TYPE]: values.at("vm_size").text,
      [OS]: values.at("os_type").text?.toLowerCase(),
    }),
    taints: [...taints].flatMap(parseTaint),
    zoneNumbers: values.at("zones").texts,
    isZonal: values.at("zones").unknown ? undefined : values.at("zones").items.length > 0,
    hasUltraSsd: values.mayBeOn("ultra_ssd_enabled"),
    size: autoscales ? undefined : values.at("node_count").number,
    maxSize: autoscales ? values.at("max_count").number : undefined,
    autoscales,
    deallocates: values.at("scale_down_mode").text === "Deallocate",
    recreatedBy: upgradeThroughAzApi(entry, block, plan),
  };
}

/** The Azure/aks module has the pool's resource ignore its version, and sets that with an `azapi_update_resource`. */
function upgradeThroughAzApi({ before }: PlanEntry, block: Path, plan: CloudPlan): Recreation | undefined {
  const pool = before?.at(...block);
  const id = block.length > 0 ? `${before?.at("id").text}/agentPools/${pool?.at("name").text}` : before?.at("id").text;
  const running = pool?.at("orchestrator_version").text;
  const upgrade = plan.ofType("azapi_update_resource").find((patch) => {
    const version = patch.after?.at(...PATCHED_VERSION).text;
    if (!version || !alters(patch.resource.action)) return false;
    const isOfPool = id && patch.after?.at("resource_id").text?.toLowerCase() === id.toLowerCase();
    const current = running ?? patch.before?.at(...PATCHED_VERSION).text;
    return isOfPool && current !== undefined && !isWithin(current, version);
  });
  return upgrade && { reason: "upgraded", resource: upgrade.resource, path: PATCHED_VERSION };
}

/** Zone `1` of `West Europe` is labelled `westeurope-1`. */
export function zoneLabels(location: Value, zones: readonly string[] | undefined): string[] | undefined {
  const region = location.text?.replaceAll(" ", "").toLowerCase();
  return region ? zoneList(zones?.map((zone) => `${region}-${zone}`)) : undefined;
}
