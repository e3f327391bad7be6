import { CORDONED, HOSTNAME, knownEntries, NODE_NAME } from "../model/labels";
import { known, knownItems, show } from "../model/unknown";
import { NONE } from "../util/collections";
import { defineKind, keptAnnotation, METADATA, metadata } from "./kind";
import { apiOnly, assigned, count, flag, keptWhole, list, map, object, text, texts, unread } from "./schema";
import { STORAGE_GROUP } from "./storage-class";

const AUTOSCALER_LABEL = /^[^/]*(cluster-autoscaler|karpenter)/;

export const NODE = defineKind(
  { kind: "Node", group: "", namespaced: false, plural: "nodes" },
  {
    metadata: object({
      ...METADATA,
      labels: map(),
      annotations: map((key, value) => (AUTOSCALER_LABEL.test(key) ? "" : keptAnnotation(key, value))),
    }),
    spec: object({ unschedulable: flag, taints: list(object({ key: assigned, value: assigned, effect: assigned })) }),
    status: apiOnly(object({ nodeInfo: object({ kubeletVersion: assigned }) })),
  },
  ({ metadata, spec, status }, meta) => {
    const taints = knownItems(spec.taints).map(({ key = "", value = "", effect = "" }) => ({ key, value, effect }));
    if (spec.unschedulable === true) taints.push({ key: CORDONED, value: "", effect: "NoSchedule" });
    const name = show(meta.name);
    const labels = new Map([[HOSTNAME, name], ...knownEntries(metadata.labels), [NODE_NAME, name]]);
    return { kind: "Node", ...meta, labels, taints, kubeletVersion: status.nodeInfo.kubeletVersion };
  },
);

const driver = object({ name: assigned, topologyKeys: texts, allocatable: keptWhole(object({ count })) });

export const CSI_NODE = defineKind(
  { kind: "CSINode", group: STORAGE_GROUP, namespaced: false, plural: "csinodes" },
  { metadata, spec: object({ drivers: list(driver) }) },
  ({ spec }, meta) => {
    const drivers = knownItems(spec.drivers).map(
      ({ name = "", topologyKeys, allocatable }) =>
        [name, { topologyKeys: known(topologyKeys) ?? NONE, limit: known(allocatable.count) }] as const,
    );
    return { kind: "CSINode", ...meta, drivers: new Map(drivers) };
  },
);

export const CSI_DRIVER = defineKind(
  { kind: "CSIDriver", group: STORAGE_GROUP, namespaced: false, plural: "csidrivers", typed: ["csi_driver"] },
  {
    metadata,
    spec: object({
      attachRequired: flag,
      storageCapacity: apiOnly(flag),
      fsGroupPolicy: apiOnly(text),
      volumeLifecycleModes: unread,
    }),
  },
  ({ spec: { attachRequired = true, storageCapacity = false, fsGroupPolicy } }, meta) => ({
    kind: "CSIDriver",
    ...meta,
    attachRequired,
    tracksCapacity: storageCapacity,
    fsGroupPolicy: fsGroupPolicy ?? (meta.resource ? "ReadWriteOnceWithFSType" : undefined),
  }),
);
