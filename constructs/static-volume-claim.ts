import { Manifest } from "@cdktf/provider-kubernetes/lib/manifest";
import { PersistentVolumeClaimV1 } from "@cdktf/provider-kubernetes/lib/persistent-volume-claim-v1";
import { PersistentVolumeV1 } from "@cdktf/provider-kubernetes/lib/persistent-volume-v1";
import type { TerraformResource } from "cdktf";
import type { Construct } from "constructs";
import { CLASS_ANNOTATION } from "../src/model/objects";
import { AccessMode, type VolumeMode } from "./choices";
import { asList, isKnown, PropChecks } from "./prop-checks";
import { metadataOf, protectedMetaArgumentsOf, type TextMap, withEntries } from "./storage-object";
import { type ClaimProps, VolumeClaim } from "./volume-claim";
import { type ClaimSpec, claimSpecOf, type RequestProps, type VolumeRequest } from "./volume-request";
import { definitionOf, readSourceRequest, type SourceDefinition, type VolumeSource } from "./volume-source";

export interface StaticVolumeClaimProps<Access extends AccessMode = AccessMode, Mode extends VolumeMode = VolumeMode>
  extends ClaimProps, RequestProps<Access, Mode> {
  readonly source: VolumeSource<Access, Mode>;
  /**
   * The name of the PersistentVolume.
   * @default - `NAMESPACE.NAME`, which no other claim in the cluster can share
   */
  readonly volumeName?: string;
  /**
   * Writes the claim as a `kubernetes_manifest` with `storageClassName: ""`. Planning then needs a running cluster.
   * @default false - a typed resource, whose empty class travels in an annotation
   */
  readonly asManifest?: boolean;
}

/** The provider drops `storage_class_name = ""`, which lets the default class in. This says the same, and arrives. */
export const EMPTY_CLASS: TextMap = { [CLASS_ANNOTATION]: "" };

/** The labels that mark a volume as this claim's and no other's. */
export function reservationLabels(namespace: string, name: string): TextMap {
  return { "pvc-preflight/claim-namespace": namespace, "pvc-preflight/claim-name": name };
}

/** A PersistentVolume for storage that already exists, and a claim, each of which can bind only to the other. */
export class StaticVolumeClaim<
  Access extends AccessMode = AccessMode,
  Mode extends VolumeMode = VolumeMode,
> extends VolumeClaim {
  /** The name of the PersistentVolume, as a reference. */
  readonly volumeName: string;
  protected readonly resource: TerraformResource;
  protected readonly request: VolumeRequest;
  private readonly source: SourceDefinition;

  constructor(scope: Construct, id: string, props: StaticVolumeClaimProps<Access, Mode>) {
    super(scope, id, props);
    const check = new PropChecks(this.node.path);
    this.source = definitionOf(check, "source", props.source);
    this.request = readSourceRequest(check, this.source, props);
    if (props.volumeName !== undefined) check.longName("volumeName", props.volumeName);

    const labels = reservationLabels(this.namespace, props.name);
    this.volumeName = this.addVolume(props, labels).metadata.name;
    const spec = { ...claimSpecOf(this.request), volumeName: this.volumeName, selector: { matchLabels: labels } };
    const asManifest = check.flag("asManifest", props.asManifest);
    this.resource = asManifest ? this.addManifest(props, spec) : this.addTypedClaim(props, spec);
  }

  override pinTo(hostname: string): Record<string, string> {
    const home = this.source.kind === "local" ? this.source.nodes?.values[0] : undefined;
    if (home && isKnown([home, hostname]) && home !== hostname)
      new PropChecks(this.node.path).refuse("hostname", hostname, `the volume lies on ${home}`, `Pin to "${home}"`);
    return super.pinTo(hostname);
  }

  private addVolume(props: StaticVolumeClaimProps, labels: TextMap): PersistentVolumeV1 {
    const { source, mountOptions, nodes } = this.source;
    const { size, accessMode, volumeMode } = this.request;
    const readOnlyCsi = accessMode === AccessMode.READ_ONLY_MANY && source.csi;
    return new PersistentVolumeV1(this, "Volume", {
      ...protectedMetaArgumentsOf(props),
      metadata: {
        name: props.volumeName ?? `${this.namespace}.${props.name}`,
        labels: withEntries(props.labels, labels),
      },
      spec: [
        {
          capacity: { storage: size.toString() },
          accessModes: [accessMode],
          volumeMode,
          storageClassName: "",
          // Even when disposable: the storage was there before the stack, so it is not the stack's to erase.
          persistentVolumeReclaimPolicy: "Retain",
          // Plain values, not references: the claim waits to be bound, so the volume must come first.
          claimRef: { namespace: this.namespace, name: props.name },
          persistentVolumeSource: readOnlyCsi ? { csi: { ...readOnlyCsi, readOnly: true } } : source,
          mountOptions: mountOptions && asList(mountOptions),
          nodeAffinity: nodes && {
            required: {
              nodeSelectorTerm: [
                { matchExpressions: [{ key: nodes.key, operator: "In", values: asList(nodes.values) }] },
              ],
            },
          },
        },
      ],
    });
  }

  private addTypedClaim(props: StaticVolumeClaimProps, spec: ClaimSpec): PersistentVolumeClaimV1 {
    return new PersistentVolumeClaimV1(this, "Resource", {
      ...protectedMetaArgumentsOf(props),
      metadata: { ...metadataOf(props, EMPTY_CLASS), namespace: this.namespace },
      spec,
      waitUntilBound: true,
    });
  }

  private addManifest(props: StaticVolumeClaimProps, spec: ClaimSpec): Manifest {
    return new Manifest(this, "Resource", {
      ...protectedMetaArgumentsOf(props),
      manifest: {
        apiVersion: "v1",
        kind: "PersistentVolumeClaim",
        metadata: { ...metadataOf(props), namespace: this.namespace },
        spec: { ...spec, storageClassName: "" },
      },
      // The API server respells `1024Gi` as `1Ti`, and a token's value cannot be respelled here.
      computedFields: isKnown(this.request.size.toString())
        ? undefined
        : ["metadata.annotations", "metadata.labels", "spec.resources.requests"],
      wait: { fields: { "status.phase": "Bound" } },
    });
  }
}
