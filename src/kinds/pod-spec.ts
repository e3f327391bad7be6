import { mayHoldData } from "../model/host-paths";
import type { StringMap } from "../model/labels";
import type { Meta } from "../model/meta";
import type { Path } from "../model/resource";
import type { Claim } from "../model/storage";
import { isUnknown, type Knowable, known, knownItems, type Name, UNKNOWN } from "../model/unknown";
import type { PodSpec, PodVolume, Toleration, VolumeUse } from "../model/workload";
import { distinct, NONE } from "../util/collections";
import { asArray, asObject, asText, dig } from "../util/json";
import { claimTemplate, decodeTemplate } from "./claim";
import { affinity, decodePodTerms, decodeSpread, REQUIRED, spreadConstraints } from "./pod-affinity";
import {
  computed,
  flag,
  keptWhole,
  list,
  map,
  nameOf,
  notKept,
  object,
  optional,
  type Parsed,
  type Schema,
  text,
  unread,
} from "./schema";
import { decodeEqualities, decodeNodeTerms } from "./selectors";
import { decodeSources, INLINE_DISKS } from "./volume-sources";

const isHostPort = (port: unknown): boolean => Boolean(dig(port, "hostPort"));
export const hasHostPort = (container: unknown): boolean => asArray(dig(container, "ports")).some(isHostPort);
const uses = notKept(list(object({ name: text, readOnly: flag })));
const container = object({
  ports: list(object({ hostPort: text, hostIP: unread, protocol: text, containerPort: notKept(text) }), isHostPort),
  volumeMounts: uses,
  volumeDevices: uses,
  securityContext: notKept(object({ runAsUser: text })),
});

const CLAIM_SOURCES = {
  name: text,
  persistentVolumeClaim: keptWhole(object({ claimName: nameOf("PersistentVolumeClaim"), readOnly: flag })),
  ephemeral: object({ volumeClaimTemplate: optional(claimTemplate) }),
};
const VOLUME = { ...CLAIM_SOURCES, ...INLINE_DISKS };
const HOST_PATH = { hostPath: object({ path: text, type: text }) };
const volume = object<typeof CLAIM_SOURCES & typeof HOST_PATH>({ ...VOLUME, ...HOST_PATH });
export const holdsData = (json: unknown): boolean =>
  Object.keys(asObject(json)).some((type) => type !== "name" && Object.hasOwn(VOLUME, type));

function dataPathOf(json: unknown): string | undefined {
  const path = asText(dig(json, "hostPath", "path"));
  return path && mayHoldData(path, asText(dig(json, "hostPath", "type"))) ? path : undefined;
}

const toleration = object({ key: text, operator: text, value: text, effect: text });

const node = nameOf("Node");
/** `UNKNOWN` where it is not even known whether the pod names a node. */
const nodeName: Schema<Name | undefined> = {
  ...computed(node),
  trace: (value, origin) => (value.mayBeBlank ? UNKNOWN : node.trace?.(value, origin)),
};

export const podSpec = object({
  nodeName,
  schedulerName: computed(text),
  nodeSelector: map(),
  hostNetwork: notKept(flag),
  securityContext: notKept(object({ runAsUser: text, fsGroup: text })),
  affinity,
  tolerations: keptWhole(list(toleration)),
  topologySpreadConstraints: spreadConstraints,
  containers: list(container, hasHostPort),
  initContainers: notKept(list(container)),
  volumes: list(volume, (json) => holdsData(json) || dataPathOf(json) !== undefined),
});

type RawSpec = Parsed<typeof podSpec>;

/** `path` leads to the spec in the object that `meta` describes. */
export function decodePodSpec(
  spec: RawSpec,
  labels: StringMap,
  meta: Meta,
  path: Path,
  claimTemplates: readonly Knowable<Claim>[] = NONE,
): PodSpec {
  const { nodeAffinity, podAffinity, podAntiAffinity } = spec.affinity;
  const volumes: Knowable<PodVolume>[] = [];
  spec.volumes.forEach((json, index) => {
    const decoded = isUnknown(json) ? json : decodeVolume(json, meta, [...path, "volumes", index]);
    if (decoded) volumes.push(decoded);
  });
  const nodeSelector = decodeEqualities(spec.nodeSelector);
  const mayNameNode = spec.nodeName === UNKNOWN;
  const { uses, hasUnknownUses } = decodeUses(spec);
  return {
    path,
    labels,
    nodeName: (!mayNameNode && spec.nodeName) || undefined,
    schedulerName: spec.schedulerName || undefined,
    nodeSelector: mayNameNode ? [...nodeSelector, UNKNOWN] : nodeSelector,
    fsGroup: spec.securityContext.fsGroup || undefined,
    nodeAffinity: decodeNodeTerms(nodeAffinity[REQUIRED], true),
    tolerations: spec.tolerations.length > 0 ? spec.tolerations.map(decodeToleration) : NONE,
    affinity: decodePodTerms(podAffinity, meta.namespace, labels),
    antiAffinity: decodePodTerms(podAntiAffinity, meta.namespace, labels),
    spread: decodeSpread(spec.topologySpreadConstraints, meta.namespace, labels),
    hostPorts: decodeHostPorts(spec),
    strayMount: uses.find(({ name }) => !mayDeclare(spec.volumes, name) && !mayDeclare(claimTemplates, name)),
    dataPaths: volumes.length < spec.volumes.length ? dataPathsOf(spec, uses) : undefined,
    uses,
    hasUnknownUses,
    volumes,
  };
}

function dataPathsOf({ volumes }: RawSpec, uses: readonly VolumeUse[]): string[] | undefined {
  const paths = knownItems(volumes).flatMap((json) => {
    const path = dataPathOf(json);
    const own = path ? uses.filter(({ name }) => name === json.name) : NONE;
    // A snapshot of ours does not keep the mounts.
    return path && (own.length === 0 || own.some(({ readOnly }) => !readOnly)) ? path : NONE;
  });
  return paths.length > 0 ? paths : undefined;
}

/** Undefined unless it mounts the folder that the kubelet watches for new plugins. */
export function pluginFoldersOf({ volumes }: RawSpec): string[] | undefined {
  const paths = knownItems(volumes).map((json) => asText(dig(json, "hostPath", "path"))?.split(/[\\/]+/) ?? []);
  if (!paths.some((steps) => steps.includes("plugins_registry"))) return undefined;
  const folders = paths.flatMap((steps) => steps.filter((step, index) => step && steps[index - 1] === "plugins"));
  // The kubelet keeps its own mounts in this one.
  return distinct(folders).filter((folder) => folder !== "kubernetes.io");
}

function decodeToleration(json: Knowable<Parsed<typeof toleration>>): Knowable<Toleration> {
  if (isUnknown(json)) return json;
  const { key = "", operator, value = "", effect = "" } = json;
  if (isUnknown(key) || isUnknown(operator) || isUnknown(value) || isUnknown(effect)) return UNKNOWN;
  return { key, operator: operator || "Equal", value, effect };
}

function decodeVolume(json: Parsed<typeof volume>, meta: Meta, path: Path): Knowable<PodVolume> | undefined {
  const { name = "", persistentVolumeClaim, ephemeral } = json;
  const { claimName } = persistentVolumeClaim;
  const template = ephemeral.volumeClaimTemplate;
  if (claimName === UNKNOWN || isUnknown(template)) return UNKNOWN;
  if (claimName) return { type: "claim", name, path, claimName, readOnly: Boolean(persistentVolumeClaim.readOnly) };
  if (template) {
    const claim = decodeTemplate(template, meta, name, [...path, "ephemeral", "volumeClaimTemplate"]);
    return { type: "ephemeral", name, path, template: claim };
  }
  const [source] = decodeSources(json, INLINE_DISKS);
  return isUnknown(source) ? source : source && { type: "disk", name, path, source };
}

function decodeUses(spec: RawSpec): Pick<PodSpec, "uses" | "hasUnknownUses"> {
  let hasUnknownUses = false;
  let uses: readonly VolumeUse[] = NONE;
  for (const containers of ["containers", "initContainers"] as const)
    spec[containers].forEach((json, container) => {
      if (isUnknown(json)) hasUnknownUses = true;
      const user = known(json)?.securityContext.runAsUser || spec.securityContext.runAsUser || undefined;
      for (const as of ["volumeMounts", "volumeDevices"] as const)
        known(json)?.[as].forEach((use, index) => {
          const name = known(known(use)?.name);
          const readOnly = Boolean(known(use)?.readOnly);
          if (name) uses = [...uses, { name, as, containers, container, index, user, readOnly }];
          else hasUnknownUses = true;
        });
    });
  return { uses, hasUnknownUses };
}

function mayDeclare(volumes: readonly Knowable<{ readonly name?: Name }>[], name: string): boolean {
  return volumes.some((volume) => isUnknown(volume) || isUnknown(volume.name) || volume.name === name);
}

/** An unknown port is left out: that it is a host port, and one that is taken, is too rare to withhold a verdict for. */
function decodeHostPorts({ containers, hostNetwork }: RawSpec): readonly string[] {
  let taken: readonly string[] = NONE;
  for (const { ports } of knownItems(containers))
    for (const { hostPort, containerPort, protocol } of knownItems(ports)) {
      const port = Number(known(hostPort)) || (hostNetwork === true && Number(known(containerPort)));
      if (port && !isUnknown(protocol)) taken = [...taken, `${port}/${protocol || "TCP"}`];
    }
  return taken;
}
