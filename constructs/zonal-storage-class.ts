import { StorageClassV1 } from "@cdktf/provider-kubernetes/lib/storage-class-v1";
import { type ITerraformDependable, Token } from "cdktf";
import { Construct } from "constructs";
import type { Driver } from "../src/catalog/driver";
import { BindingMode, DiskDriver } from "./choices";
import { type CinderPlacement, placeCinderVolumes } from "./cinder-zones";
import { checkParameters, checkZoneSpelling, diskDriver, driverFor } from "./drivers";
import { asList, PropChecks } from "./prop-checks";
import type { IStorageClass } from "./storage-class";
import { metaArgumentsOf, metadataOf, type StorageObjectProps, type TextMap, withEntries } from "./storage-object";

interface CommonProps extends StorageObjectProps {
  /** The zones of the nodes that will mount the volumes. */
  readonly zones: readonly string[];
  /**
   * The driver's own parameters, such as the disk type.
   * @default - the driver's defaults
   */
  readonly parameters?: TextMap;
}

interface SameZoneProps extends CommonProps {
  readonly driver: Exclude<DiskDriver, DiskDriver.OPENSTACK_CINDER>;
  readonly volumeZones?: never;
  readonly ignoreVolumeAz?: never;
}

interface CinderProps extends CommonProps {
  readonly driver: DiskDriver.OPENSTACK_CINDER;
  /** The zones that block storage has: `openstack availability zone list --volume`. */
  readonly volumeZones: readonly string[];
  /**
   * Whether the driver runs with `ignore-volume-az = true`. If so, `volumeZones` may lack some of `zones`, and volumes
   * are then made in the first of `volumeZones`.
   * @default false
   */
  readonly ignoreVolumeAz?: boolean;
}

export type ZonalStorageClassProps = SameZoneProps | CinderProps;

/** The type of the construct metadata in which a class passes on what it was told about the cluster. */
export const CLUSTER_FACTS = "pvc-preflight:cluster";

/** A class that makes each disk once its pod has a node, and only in the given zones. */
export class ZonalStorageClass extends Construct implements IStorageClass, ITerraformDependable {
  readonly bindingMode: BindingMode = BindingMode.WAIT_FOR_FIRST_CONSUMER;
  readonly provisioner: string;
  readonly parameters?: TextMap;
  private readonly resource: StorageClassV1;

  constructor(scope: Construct, id: string, props: ZonalStorageClassProps) {
    super(scope, id);
    const check = new PropChecks(this.node.path);
    const driver = diskDriver(check, props.driver);
    check.longName("name", props.name);
    check.zones("zones", props.zones);
    checkZoneSpelling(check, "zones", driver.name, props.zones);
    checkZonalParameters(check, driver, props);
    const { volumeZone, precondition } = this.placeVolumes(check, props);

    this.provisioner = driver.name;
    this.parameters = withEntries(
      props.parameters,
      driver.volumeZoneParameter && volumeZone ? { [driver.volumeZoneParameter]: volumeZone } : {},
    );
    this.resource = new StorageClassV1(this, "Resource", {
      ...metaArgumentsOf(props),
      lifecycle: precondition && { precondition: [precondition] },
      metadata: metadataOf(props),
      storageProvisioner: driver.name,
      parameters: this.parameters,
      volumeBindingMode: this.bindingMode,
      reclaimPolicy: check.flag("disposable", props.disposable) ? "Delete" : "Retain",
      allowVolumeExpansion: driver.expands !== false,
      allowedTopologies: { matchLabelExpressions: [{ key: driver.topologyKey, values: asList(props.zones) }] },
    });
  }

  /** A reference, so that whatever uses it is created after the class. */
  get name(): string {
    return this.resource.metadata.name;
  }

  get fqn(): string {
    return this.resource.fqn;
  }

  private placeVolumes(check: PropChecks, props: ZonalStorageClassProps): CinderPlacement {
    const { volumeZones, ignoreVolumeAz } = props;
    if (props.driver === DiskDriver.OPENSTACK_CINDER) {
      this.node.addMetadata(CLUSTER_FACTS, { volumeZones, ignoreVolumeAz });
      return placeCinderVolumes(check, props);
    }
    for (const [prop, value] of Object.entries({ volumeZones, ignoreVolumeAz }))
      if (value !== undefined) check.refuse(prop, value, "only Cinder has zones of its own", "Remove it");
    return {};
  }
}

function checkZonalParameters(check: PropChecks, driver: Driver, { parameters = {}, zones }: CommonProps): void {
  checkParameters(check, driver, parameters);
  const zoneKey = driver.volumeZoneParameter;
  if (zoneKey && Object.hasOwn(parameters, zoneKey))
    check.refuse(`parameters.${zoneKey}`, parameters[zoneKey], "the construct sets it", "Use `volumeZones`");

  const configured = driverFor(driver.name, parameters);
  if (configured && !configured.topologyKey)
    check.refuse(
      "parameters",
      parameters,
      "such disks belong to no zone",
      "Choose a zonal disk type, or write a plain class and pass it to `StorageClass.fromResource`",
    );
  const spanned = configured?.zonesSpanned ?? 1;
  if (!Token.isUnresolved(zones) && new Set(zones).size < spanned)
    check.refuse("zones", zones, `with these parameters each disk spans ${spanned} zones`, `Name at least ${spanned}`);
}
