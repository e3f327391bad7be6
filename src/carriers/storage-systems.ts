// A storage system's controller carries objects too: it registers its drivers, and Longhorn's makes a class.
import { chartNameOf, driverErasedBy } from "../catalog/driver-charts";
import { findDriver } from "../catalog/drivers";
import {
  CEPH_CLUSTER_CHART,
  configMapsOf,
  LOCAL_PATH_CONFIG,
  NFS_SERVER,
  type StorageSystem,
} from "../catalog/storage-systems";
import { alters, removes, type Resource } from "../model/resource";
import type { StorageSystemFacts, Uninstall } from "../model/storage-systems";
import type { Delivery } from "../model/world";
import type { PlanEntry } from "../terraform/plan-entry";
import { NONE } from "../util/collections";
import { InputError } from "../util/input-error";
import { asObject, asText, dig, type JsonObject } from "../util/json";
import { parseYamlDocuments } from "../util/yaml";
import { PLAIN_DELIVERY, type RawChange, type Reading } from "./carrier";
import { Release } from "./helm/release";
import { namespaceOf } from "./namespace";
import { isNfsServer, serverEndedBy, serverEndedByValues } from "./nfs-servers";

/** Collects what one cluster's resources do to its storage systems. */
export class StorageSystems implements StorageSystemFacts {
  readonly uninstalls: Uninstall[] = [];
  hasSharedLocalPath = false;
  /** The objects that say something of a system, each as `Kind/name`. */
  private readonly objects: ReadonlySet<string>;
  private readonly kinds: ReadonlySet<unknown>;
  /** The resources whose objects show what becomes of their NFS server. */
  private readonly withSeenServer = new Set<Resource>();

  constructor(private readonly reading: Reading) {
    const systems = reading.storageSystems;
    const objects = [
      ...systems.flatMap(({ installedBy }) => installedBy),
      ...configMapsOf(systems).map((name) => `ConfigMap/${name}`),
    ];
    this.objects = new Set(objects);
    this.kinds = new Set(["CephCluster", "Driver", ...objects.map((object) => object.split("/")[0])]);
  }

  /** One resource's changes, and what controllers do in turn. */
  withControllers(changes: readonly RawChange[]): readonly RawChange[] {
    let byName: Map<string, RawChange> | undefined;
    // A release that moves to another namespace deletes one object of each name, and creates another.
    let installed: Map<string, RawChange> | undefined;
    let made: readonly RawChange[] = NONE;
    for (const change of changes) {
      const json = asObject(change.after ?? change.before);
      if (isNfsServer(change)) this.readServer(change);
      if (!this.kinds.has(json.kind)) continue;
      const name = asText(dig(json, "metadata", "name"));
      const apiVersion = asText(json.apiVersion) ?? "";
      if (json.kind === "CephCluster" && apiVersion.startsWith("ceph.rook.io/")) this.readCephCluster(change);
      // Rook's newest releases leave the drivers to the Ceph CSI operator, which has a resource for each.
      else if (name && apiVersion.startsWith("csi.ceph.io/")) made = [...made, driverChange(change, name)];
      else if (this.objects.has(`${json.kind}/${name}`)) {
        (byName ??= new Map()).set(`${json.kind}/${name}`, change);
        if (change.before) (installed ??= new Map()).set(`${json.kind}/${name}`, change);
      }
    }
    if (byName) {
      const found = byName;
      made = [...made, ...this.reading.storageSystems.flatMap((system) => this.changesOf(system, found, installed))];
      const config = dataOf(found.get(`ConfigMap/${LOCAL_PATH_CONFIG.configMap}`));
      this.hasSharedLocalPath ||=
        asText(config[LOCAL_PATH_CONFIG.key])?.includes(LOCAL_PATH_CONFIG.sharedSetting) ?? false;
    }
    return made.length > 0 ? [...changes, ...made] : changes;
  }

  /** The values of a release say what its uninstall does, even where its chart is not rendered. */
  readUnrendered(entry: PlanEntry): void {
    const { resource, before } = entry;
    if (resource.carrier !== "helm" || resource.deposed) return;
    if (this.uninstalls.some((each) => each.resource === resource)) return;
    const chart = chartNameOf(before?.at("chart").text);
    if (chart === NFS_SERVER.chart && !this.withSeenServer.has(resource)) {
      const ended = serverEndedByValues(new Release(entry, this.reading.terraform));
      if (ended) this.uninstalls.push(ended);
    }
    if (!removes(resource.action) || !this.reading.removedWithUnknownObjects.has(resource)) return;
    const release = new Release(entry, this.reading.terraform);
    const { namespace } = release.nameOf("installed");
    if (chart === CEPH_CLUSTER_CHART)
      this.addRookUninstall(
        resource,
        dig(release.valuesOf("installed"), "cephClusterSpec"),
        namespace,
        before?.at("wait").flag !== false,
      );
    for (const system of this.reading.storageSystems)
      if (system.erasesOnUninstall?.chart === chart) this.addErasure(system, resource);
    // A hook that runs comes first.
    if (this.uninstalls.some((each) => each.resource === resource)) return;
    const values = release.valuesOf("installed");
    const driver = values && driverErasedBy(chart, values);
    const name = driver && findDriver(driver)?.volumeDefinition;
    if (!driver || !name) return;
    const recordsGoWith = { kind: "CustomResourceDefinition", name } as const;
    this.uninstalls.push({ system: driver, resource, driver, recordsGoWith, outcome: "erases" });
  }

  private changesOf(
    system: StorageSystem,
    byName: ReadonlyMap<string, RawChange>,
    installed?: ReadonlyMap<string, RawChange>,
  ): RawChange[] {
    const installer = system.installedBy.map((name) => byName.get(name)).find(Boolean);
    const settings = dataOf(byName.get(`ConfigMap/${system.settings}`));
    const holder = system.storageClass && byName.get(`ConfigMap/${system.storageClass.configMap}`);
    const classes = holder && system.storageClass ? this.classChanges(holder, system.storageClass.key) : NONE;
    if (!installer) return [...classes];
    const { resource } = installer.origin;
    if (system.erasesOnUninstall && installer.delivery.sequence && removes(resource.action) && !resource.deposed)
      this.addErasure(system, resource, installed?.get(`ConfigMap/${system.settings}`));
    const prefix = system.driverPrefix && `${asText(settings[system.driverPrefix]) || namespaceOf(installer)}.`;
    const drivers = system.drivers
      .filter((driver) => !driver.switch || String(settings[driver.switch]) !== "false")
      .map(({ name }) => (prefix ?? "") + name);
    const staticClass = staticClassChanges(installer, system.staticClass, drivers[0]);
    return [...drivers.map((name) => driverChange(installer, name)), ...classes, ...staticClass];
  }

  /** The controller deletes the class and makes it anew, whenever the text changes. */
  private classChanges(holder: RawChange, key: string): readonly RawChange[] {
    const { origin, action } = holder;
    const [old, fresh] = [holder.before, holder.after].map((json) => dig(json, "data", key));
    const [before, after] = [old, fresh].map(objectIn);
    if (fresh !== undefined && !after && alters(action)) {
      this.reading.notChecked.push({
        message: "the StorageClass that a ConfigMap holds could not be read",
        address: origin.resource.address,
      });
      this.reading.withUnknownObjects.add(origin.resource);
    }
    if (!(action === "delete" ? before : (after ?? before))) return NONE;
    const own = action !== "update" ? action : old === fresh || !after ? "keep" : before ? "replace" : "create";
    return [{ origin, action: own, before, after, delivery: byController(holder) }];
  }

  /** The chart's pre-delete hook deletes every volume. It may refuse to start until a setting confirms that. */
  private addErasure(system: StorageSystem, resource: Resource, settings?: RawChange): void {
    const { terraform } = this.reading;
    const entry = terraform.entries.all.find((each) => each.resource === resource);
    if (!entry || entry.before?.at("disable_webhooks").flag) return;
    const { confirmedBy, confirmedInSettings } = system.erasesOnUninstall ?? {};
    const lines = Object.values(asObject(dig(settings?.before, "data"))).flatMap((text) => String(text).split("\n"));
    const isConfirmed =
      settings && confirmedInSettings
        ? lines.some((line) => confirmedInSettings.test(line))
        : !confirmedBy ||
          String(dig(new Release(entry, terraform).valuesOf("installed"), ...confirmedBy.split("."))) === "true";
    const outcome = isConfirmed ? "erases" : "refused";
    for (const { name: driver } of system.drivers)
      this.uninstalls.push({ system: system.name, resource, driver, outcome, confirmedBy });
  }

  private readServer(change: RawChange): void {
    this.withSeenServer.add(change.origin.resource);
    const ended = serverEndedBy(change);
    if (ended) this.uninstalls.push(ended);
  }

  private readCephCluster(change: RawChange): void {
    const { origin, action, before, delivery } = change;
    if (removes(action) && !origin.resource.deposed)
      this.addRookUninstall(origin.resource, dig(before, "spec"), namespaceOf(change), delivery.awaitsDeletion);
  }

  private addRookUninstall(resource: Resource, spec: unknown, clusterId: string, isAwaited: boolean): void {
    if (dig(spec, "external", "enable") === true) return;
    const { allowUninstallWithVolumes, confirmation } = asObject(dig(spec, "cleanupPolicy"));
    const outcome =
      allowUninstallWithVolumes !== true ? "waits" : confirmation === "yes-really-destroy-data" ? "erases" : "abandons";
    this.uninstalls.push({
      system: "Rook",
      resource,
      driver: "csi.ceph.com",
      clusterId,
      outcome,
      isAwaited,
    });
  }
}

const dataOf = (change: RawChange | undefined): JsonObject => asObject(dig(change?.after ?? change?.before, "data"));

function byController({ delivery }: RawChange): Delivery {
  const { sequence, assumptionAfter, assumptionBefore } = delivery;
  return {
    ...PLAIN_DELIVERY,
    awaitsDeletion: false,
    onExisting: "patches",
    sendsAll: false,
    isByController: true,
    sequence,
    assumptionAfter,
    assumptionBefore,
  };
}

/** The driver comes and goes with the object that installs it. */
function driverChange(installer: RawChange, name: string): RawChange {
  const { origin, action, before } = installer;
  const json = { apiVersion: "storage.k8s.io/v1", kind: "CSIDriver", metadata: { name } };
  const own = action === "create" || action === "delete" || action === "forget" ? action : "keep";
  return {
    origin,
    action: own,
    before: before && json,
    after: own === "delete" ? undefined : json,
    delivery: byController(installer),
  };
}

/** Once it is there, a snapshot shows it. */
function staticClassChanges(installer: RawChange, name?: string, provisioner?: string): RawChange[] {
  const { origin, action } = installer;
  if (action !== "create" || !name || !provisioner) return NONE;
  const after = {
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name },
    provisioner,
    allowVolumeExpansion: true,
  };
  return [{ origin, action, after, delivery: byController(installer) }];
}

function objectIn(text: unknown): unknown {
  try {
    return typeof text === "string" ? parseYamlDocuments(text)[0] : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
