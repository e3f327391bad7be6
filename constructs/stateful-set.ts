import type {
  StatefulSetV1,
  StatefulSetV1SpecTemplateSpecContainer,
  StatefulSetV1SpecVolumeClaimTemplate,
} from "@cdktf/provider-kubernetes/lib/stateful-set-v1";
import { type IResolvable, Token } from "cdktf";
import { isKnown, type PropChecks } from "./prop-checks";

interface Mount {
  readonly name: string;
  readonly path: string;
  readonly isDevice: boolean;
  readonly readOnly: boolean;
}

type Container = Pick<StatefulSetV1SpecTemplateSpecContainer, "name" | "volumeMount" | "volumeDevice">;

/** Adds storage to a StatefulSet resource, and refuses what clashes with what the set already has. */
export class StatefulSetEditor {
  constructor(
    private readonly check: PropChecks,
    private readonly set: StatefulSetV1,
  ) {}

  addTemplate(template: StatefulSetV1SpecVolumeClaimTemplate): void {
    const { spec } = this.set;
    const { name } = template.metadata;
    const templates = this.listOf("volumeClaimTemplate", spec.volumeClaimTemplateInput);
    const volumes = spec.template.spec.volumeInput;
    const taken = [...templates.map(({ metadata }) => metadata), ...(Array.isArray(volumes) ? volumes : [])];
    if (taken.some((other) => other.name === name))
      this.check.refuse("name", name, "the set already has a volume or a template of that name", "Rename one of them");
    spec.putVolumeClaimTemplate([...templates, template]);
  }

  /** Always written out: removing the block from a set leaves the old policy in force. */
  setRetention(deletes: boolean, disposable: boolean | undefined): void {
    const { spec } = this.set;
    const [existing] = this.listOf(
      "persistentVolumeClaimRetentionPolicy",
      spec.persistentVolumeClaimRetentionPolicyInput,
    );
    const policy = deletes ? "Delete" : "Retain";
    if (!existing) return spec.putPersistentVolumeClaimRetentionPolicy([{ whenDeleted: policy, whenScaled: policy }]);
    const written = [existing.whenDeleted, existing.whenScaled];
    if (isKnown(written) && written.includes("Delete") !== deletes)
      this.check.refuse(
        "disposable",
        disposable ?? false,
        `the set has one retention policy for all its claims, and it already ${deletes ? "keeps" : "deletes"} them`,
        "Make either all of the set's volumes disposable or none; with `sources`, none",
      );
  }

  /** @param names The containers and init containers that get the mount. By default, the first container. */
  addMount(mount: Mount, names: readonly string[] | undefined): void {
    if (names?.length === 0) return;
    const pod = this.set.spec.template.spec;
    const containers = this.listOf("container", pod.containerInput);
    const initContainers = names ? this.listOf("initContainer", pod.initContainerInput) : [];
    const present = [...containers, ...initContainers].map(({ name }) => name);
    const wanted = names ?? present.slice(0, 1);
    if (wanted.length === 0 || wanted.some((name) => !present.includes(name)))
      this.check.refuse(
        "containers",
        names,
        `the set's containers are ${JSON.stringify(present)}`,
        "Name containers that the set has",
      );
    const mounted = <T extends Container>(container: T): T =>
      wanted.includes(container.name) ? this.withMount(container, mount) : container;
    pod.putContainer(containers.map(mounted));
    if (initContainers.length > 0) pod.putInitContainer(initContainers.map(mounted));
  }

  private withMount<T extends Container>(container: T, { name, path, isDevice, readOnly }: Mount): T {
    const mounts = this.listOf("volumeMount", container.volumeMount);
    const devices = this.listOf("volumeDevice", container.volumeDevice);
    if (mounts.some(({ mountPath }) => mountPath === path) || devices.some(({ devicePath }) => devicePath === path))
      this.check.refuse("mountPath", path, `container ${container.name} already uses it`, "Choose another path");
    return isDevice
      ? { ...container, volumeDevice: [...devices, { name, devicePath: path }] }
      : { ...container, volumeMount: [...mounts, { name, mountPath: path, readOnly }] };
  }

  private listOf<T>(block: string, blocks: T[] | IResolvable | undefined = []): T[] {
    if (Array.isArray(blocks) && !Token.isUnresolved(blocks)) return blocks;
    return this.check.refuse(
      `statefulSet's ${block}`,
      blocks,
      "the construct must read it and add to it at synth",
      "Write it as an array; the values inside may be tokens",
    );
  }
}
