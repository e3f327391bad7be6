import type { Labels } from "../model/labels";
import type { AccessMode } from "../model/objects";
import type { DiskTypes } from "./machines";
import type { ParameterRules } from "./parameters/schema";

/** What a provisioner does. A field that is left out is not known, and refuses nothing. */
export interface Driver {
  readonly name: string;
  /** Other provisioner names that reach it. */
  readonly aliases?: readonly string[];
  /** For provisioners that each installation names anew. */
  readonly namePattern?: RegExp;
  /** The Helm chart that installs it under a name of the user's choice, and labels its classes with the chart's. */
  readonly chart?: string;
  /** The in-tree volume source that is migrated to it. */
  readonly inTreeSource?: string;
  /** Only a CSI driver registers with the cluster, so only one can be found missing. */
  readonly csi: boolean;
  /** Its volumes are attached to nodes, so the Multi-Attach rule holds. */
  readonly attaches: boolean;
  /** Its volumes are plain disks: a second node cannot write to one, whatever the access modes say. */
  readonly disk?: boolean;
  /** Where a volume's data is: on one node's disk, in copies on several nodes' disks, or on no node at all. */
  readonly dataLocation?: "node" | "replicated" | "off-node";
  /** Some installations keep the data off the nodes all the same, and a class does not show which. */
  readonly mayBeOffNode?: boolean;
  /** The class parameter that says how many nodes hold a copy of replicated data. */
  readonly replicas?: { readonly parameter: string; readonly byDefault: number };
  /** The CustomResourceDefinition of the object that it keeps for each volume. It erases a volume whose object is deleted. */
  readonly volumeDefinition?: string;
  /** Those objects are in the namespace that it is installed in. */
  readonly volumesAreNamespaced?: boolean;
  /** Several nodes can read one of those disks at once. */
  readonly sharesReadOnly?: boolean;
  /** The access modes that it provisions as a file system, and as a block device. */
  readonly filesystemModes?: readonly AccessMode[];
  readonly blockModes?: readonly AccessMode[];
  /** The driver's own words for a mode that it refuses. */
  readonly modeRefusal?: string;
  /** Likewise for ReadOnlyMany without a data source, where they differ. */
  readonly readOnlyRefusal?: string;
  /** It holds a static file system to `filesystemModes` too, when it attaches or mounts one, and says this. */
  readonly mountRefusal?: string;
  /** It mounts volumes that are declared by hand, and makes none. */
  readonly staticOnly?: boolean;
  /** The form that a static volume's handle must have. */
  readonly handle?: HandleForm;
  /** The root directory of a new volume belongs to root, and no other user may write to it. */
  readonly rootOwned?: boolean;
  /** As its CSIDriver object has it, for a cluster whose object is not seen. */
  readonly fsGroupPolicy?: "File" | "ReadWriteOnceWithFSType" | "None";
  readonly ignoresSelector?: boolean;
  /** The node label that its volumes are pinned by. Absent when every node reaches them. */
  readonly topologyKey?: string;
  /** What the label's value stands for. */
  readonly scope?: "zone" | "region" | "node";
  /** Its volumes span this many zones. One, unless set. */
  readonly zonesSpanned?: number;
  /** The class parameter that names a block storage zone, where those differ from the nodes' zones. */
  readonly volumeZoneParameter?: string;
  /** It cannot provision before a node is chosen. */
  readonly needsNode?: boolean;
  /** Requests that it refuses, in whole GiB after rounding up. Sizes that it merely raises are not listed. */
  readonly minGiB?: number;
  readonly maxGiB?: number;
  /** Class parameters that it refuses. */
  readonly refusedParameters?: readonly string[];
  readonly parameterRules?: ParameterRules;
  readonly diskTypes?: DiskTypes;
  /** The kinds of data source that it can fill a new volume from. */
  readonly dataSources?: readonly ("PersistentVolumeClaim" | "VolumeSnapshot")[];
  /** The class parameter that names the cloud's file system behind its volumes. */
  readonly fileSystemParameter?: string;
  /** Fargate mounts its bound volumes, with no driver installed. */
  readonly servesFargate?: boolean;
  readonly expands?: boolean;
  /** It expands only a volume that has a `controllerExpandSecretRef`. */
  readonly expandNeedsSecret?: boolean;
  /** It expands only a volume that no node has attached. */
  readonly expandsDetached?: boolean;
  /** A volume grows past this size only while it is detached. */
  readonly detachToPassGiB?: number;
  /** A volume never grows past this size, though a new one can be larger. */
  readonly cannotPassGiB?: number;
  readonly snapshotsBlockExpansion?: boolean;
  /** The parameters that a VolumeAttributesClass may set. Empty if it takes no such class. A final `*` matches any rest. */
  readonly mutableParameters?: readonly string[];
  /** What a class's parameters change. The last match wins. */
  readonly variants?: readonly DriverVariant[];
  /** What a volume's handle changes. */
  readonly handleVariants?: readonly { readonly handle: RegExp; readonly traits: DriverTraits }[];
  /** Where these facts come from. */
  readonly source?: string;
}

export interface HandleForm {
  readonly pattern: RegExp;
  /** Follows "must be". */
  readonly expected: string;
  /** The driver's or the cloud's words for any other. */
  readonly event?: string;
}

export type DriverTraits = Partial<Omit<Driver, "name" | "variants" | "handleVariants">>;

interface DriverVariant {
  /** Compared without regard to case. */
  readonly parameter: string;
  readonly value: RegExp;
  readonly traits: DriverTraits;
}

/** The driver as it behaves for a class with these parameters. */
export function configuredDriver(driver: Driver, parameters: Labels): Driver {
  let configured = driver;
  for (const variant of driver.variants ?? [])
    for (const [key, value] of parameters)
      if (key.toLowerCase() === variant.parameter.toLowerCase() && variant.value.test(value))
        configured = { ...configured, ...variant.traits };
  return configured;
}
