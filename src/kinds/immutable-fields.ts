// What the API server's `ValidateStatefulSetUpdate`, `ValidatePersistentVolumeClaimUpdate` and their like let no update change.
import { SUCCESSOR_LABELS } from "../model/labels";
import { parseQuantity } from "../model/quantity";
import { dig } from "../util/json";
import { VOLUME_SOURCES } from "./volume-sources";

/** A field that cannot change, with all that is in it. A list's items are described by the list's own entry. */
export interface ImmutableField {
  /** Only these members count. The rest may change, or the API server drops them as unknown. Absent: all count. */
  readonly fields?: Readonly<Record<string, ImmutableField>>;
  /** Of a map: what each of its values is. */
  readonly values?: ImmutableField;
  /** What the API server stores when the field is left out. */
  readonly byDefault?: string;
  /** The form in which the API server compares it. */
  readonly canonical?: (text: string) => string;
  /** It may be set once, while it is unset. */
  readonly isSettable?: boolean;
  /** The control plane sets it in an object that leaves it out. */
  readonly isAssigned?: boolean;
  /** The empty text is a value of its own, and not the same as unset. */
  readonly keepsEmpty?: boolean;
  /** `false` is a value of its own, and not the same as unset. */
  readonly keepsFalse?: boolean;
  /** Whether this live object comes from a snapshot that may have left out some of the field. */
  readonly mayBeAbridged?: (live: unknown) => boolean;
}

export interface ImmutableKind extends ImmutableField {
  /** Nothing but the object's author writes these fields, so whatever the live object has there was once applied. */
  readonly isAllApplied?: boolean;
}

const WHOLE: ImmutableField = {};

const quantities: ImmutableField = { values: { canonical: (text) => String(parseQuantity(text)?.nanos ?? text) } };
const selector: ImmutableField = { fields: { matchLabels: WHOLE, matchExpressions: WHOLE } };
const dataSource: ImmutableField = { fields: { apiGroup: WHOLE, kind: WHOLE, name: WHOLE } };
const volumeMode: ImmutableField = { byDefault: "Filesystem" };
const CLAIM_SPEC = { accessModes: WHOLE, volumeMode, selector, dataSource, dataSourceRef: dataSource };

/** Every workload has a selector. A snapshot without it is from before we kept that, the service and all annotations. */
const mayBeAbridged = (live: unknown): boolean => !dig(live, "spec", "selector");

const claimTemplate: ImmutableField = {
  fields: {
    spec: {
      fields: {
        resources: { fields: { requests: quantities, limits: quantities } },
        storageClassName: { keepsEmpty: true },
        ...CLAIM_SPEC,
        volumeName: WHOLE,
        volumeAttributesClassName: WHOLE,
      },
    },
    metadata: { fields: { name: WHOLE, namespace: WHOLE, labels: WHOLE, annotations: { mayBeAbridged } } },
  },
};

const withSpec = (fields: ImmutableField["fields"]): ImmutableKind => ({ fields: { spec: { fields } } });
const workload = (fields?: ImmutableField["fields"]): ImmutableKind => ({
  ...withSpec({ ...fields, selector: { ...selector, mayBeAbridged } }),
  isAllApplied: true,
});

/** A snapshot keeps only those fields of a volume's source that say where it is. */
const volumeSource: ImmutableField = { mayBeAbridged: () => true };
const CSI_FIELDS = "driver volumeHandle readOnly fsType volumeAttributes"
  .concat(" controllerPublishSecretRef nodeStageSecretRef nodePublishSecretRef nodeExpandSecretRef")
  .split(" ");
const each = (names: readonly string[], field: ImmutableField): Record<string, ImmutableField> =>
  Object.fromEntries(names.map((name) => [name, field]));

/** A beta label may give way to its successor. */
const nodeRequirements: ImmutableField = {
  fields: { key: { canonical: (key) => SUCCESSOR_LABELS.get(key) ?? key }, operator: WHOLE, values: WHOLE },
};

/** By kind. A claim's request has rules of its own, and a pod's spec has too many defaults to be compared raw. */
export const IMMUTABLE_FIELDS: Readonly<Record<string, ImmutableKind | undefined>> = {
  StatefulSet: workload({
    volumeClaimTemplates: claimTemplate,
    serviceName: { mayBeAbridged },
    podManagementPolicy: { byDefault: "OrderedReady" },
  }),
  Deployment: workload(),
  DaemonSet: workload(),
  ReplicaSet: workload(),
  PersistentVolumeClaim: withSpec({
    storageClassName: { isSettable: true, isAssigned: true, keepsEmpty: true },
    ...CLAIM_SPEC,
    volumeName: { isSettable: true, isAssigned: true },
    resources: { fields: { limits: quantities } },
  }),
  PersistentVolume: withSpec({
    ...each(Object.keys(VOLUME_SOURCES), volumeSource),
    csi: {
      ...volumeSource,
      fields: { ...each(CSI_FIELDS, WHOLE), controllerExpandSecretRef: { isSettable: true } },
    },
    volumeMode,
    nodeAffinity: {
      isSettable: true,
      fields: {
        required: {
          fields: { nodeSelectorTerms: { fields: { matchExpressions: nodeRequirements, matchFields: WHOLE } } },
        },
      },
    },
  }),
  // Its other fields can change since Kubernetes 1.29.
  CSIDriver: withSpec({
    attachRequired: { byDefault: "true", keepsFalse: true },
    volumeLifecycleModes: {
      byDefault: "Persistent",
      mayBeAbridged: (live) => !dig(live, "spec", "volumeLifecycleModes"),
    },
  }),
  StorageClass: {
    fields: {
      provisioner: WHOLE,
      parameters: { mayBeAbridged: (live) => dig(live, "isAbridged") === true },
      reclaimPolicy: { byDefault: "Delete" },
      volumeBindingMode: { byDefault: "Immediate" },
    },
  },
};
