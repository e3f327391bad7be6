import type { ITerraformDependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { HOSTNAME } from "../src/model/labels";
import { AccessMode, VolumeMode } from "./choices";
import { isKnown, PropChecks } from "./prop-checks";
import { checkAnnotations, type StorageObjectProps } from "./storage-object";
import type { VolumeRequest } from "./volume-request";

export interface ClaimProps extends StorageObjectProps {
  /** @default "default" */
  readonly namespace?: string;
}

interface MountOptions {
  /** @default - the volume's root */
  readonly subPath?: string;
  /** @default - only for READ_ONLY_MANY */
  readonly readOnly?: boolean;
}

/** What a pod needs of a claim. Each part fits the provider's pod, deployment, job and other workload resources. */
export interface IVolumeClaim extends ITerraformDependable {
  /** A reference, so that whatever uses it is created after the claim and destroyed before it. */
  readonly name: string;
  readonly namespace: string;
  /** For the pod's `volume`. */
  readonly volume: {
    readonly name: string;
    readonly persistentVolumeClaim: { readonly claimName: string; readonly readOnly: boolean };
  };
  /** For a Deployment's `strategy`: `Recreate`, unless old and new pods can hold the volume on different nodes. */
  readonly strategy: { readonly type: "Recreate" | "RollingUpdate" };
  /** For a container's `volumeMount`. */
  mount(
    mountPath: string,
    options?: MountOptions,
  ): MountOptions & { readonly name: string; readonly mountPath: string };
  /** For a container's `volumeDevice`, when the claim's mode is BLOCK. */
  device(devicePath: string): { readonly name: string; readonly devicePath: string };
  /** For the pod's `nodeSelector`. Unlike `nodeName`, it leaves the scheduler to bind the claim. */
  pinTo(hostname: string): Record<string, string>;
}

/** The consumer's side of a claim, which is the same wherever the volume comes from. */
export abstract class VolumeClaim extends Construct implements IVolumeClaim {
  readonly namespace: string;
  protected abstract readonly resource: TerraformResource;
  protected abstract readonly request: VolumeRequest;
  private readonly podVolumeName: string;
  private nameToken?: string;

  protected constructor(scope: Construct, id: string, props: ClaimProps) {
    super(scope, id);
    this.namespace = props.namespace ?? "default";
    this.podVolumeName = props.name;
    const check = new PropChecks(this.node.path);
    check.shortName("name", props.name);
    check.shortName("namespace", this.namespace);
    check.flag("disposable", props.disposable);
    checkAnnotations(check, props.annotations);
  }

  // Made on first use, so that until then the resource can still be given another logical ID.
  get name(): string {
    const isManifest = this.resource.terraformResourceType === "kubernetes_manifest";
    const attribute = isManifest ? "manifest.metadata.name" : "metadata[0].name";
    return (this.nameToken ??= this.resource.getStringAttribute(attribute));
  }

  get fqn(): string {
    return this.resource.fqn;
  }

  get volume(): IVolumeClaim["volume"] {
    return { name: this.podVolumeName, persistentVolumeClaim: { claimName: this.name, readOnly: this.readOnly } };
  }

  get strategy(): IVolumeClaim["strategy"] {
    const shared = this.readOnly || this.request.accessMode === AccessMode.READ_WRITE_MANY;
    return { type: shared ? "RollingUpdate" : "Recreate" };
  }

  mount(mountPath: string, options: MountOptions = {}): ReturnType<IVolumeClaim["mount"]> {
    const { subPath, readOnly = this.readOnly } = options;
    const check = new PropChecks(this.node.path);
    check.absolutePath("mountPath", mountPath);
    if (this.request.volumeMode === VolumeMode.BLOCK)
      check.refuse("volumeMode", VolumeMode.BLOCK, "only a file system can be mounted", "Call `device()` instead");
    if (subPath && isKnown(subPath) && (subPath.startsWith("/") || subPath.split("/").includes("..")))
      check.refuse("subPath", subPath, "it must lie inside the volume", "Leave out the leading `/` and any `..`");
    if (this.readOnly && !readOnly)
      check.refuse("readOnly", readOnly, "the claim is ReadOnlyMany", "Remove it, or change the claim's `accessMode`");
    return { name: this.podVolumeName, mountPath, subPath, readOnly };
  }

  device(devicePath: string): ReturnType<IVolumeClaim["device"]> {
    const check = new PropChecks(this.node.path);
    check.absolutePath("devicePath", devicePath);
    if (this.request.volumeMode === VolumeMode.FILESYSTEM)
      check.refuse("volumeMode", VolumeMode.FILESYSTEM, "only a Block claim is a device", "Call `mount()` instead");
    return { name: this.podVolumeName, devicePath };
  }

  pinTo(hostname: string): Record<string, string> {
    new PropChecks(this.node.path).labelValue("hostname", hostname);
    return { [HOSTNAME]: hostname };
  }

  private get readOnly(): boolean {
    return this.request.accessMode === AccessMode.READ_ONLY_MANY;
  }
}
