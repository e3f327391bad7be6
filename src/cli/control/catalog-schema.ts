// A team's own entries for the catalog. `AllOf` makes the compiler refuse a schema that lacks a field of its entry.
import * as v from "valibot";
import type { Driver, DriverTraits, HandleForm } from "../../catalog/driver";
import type { DiskTypes, Misfit } from "../../catalog/machines";
import type { FieldTest, Operator, OperatorVolume, ReplicaSet } from "../../catalog/operator";
import type { ParameterRules, Refusal } from "../../catalog/parameters/schema";
import { type Platform, PLATFORM_NAMES, type ShippedClass } from "../../catalog/platforms";
import type { Erasure, StorageSystem } from "../../catalog/storage-systems";
import { isObject } from "../../util/json";
import { choice, fields, text, yesOrNo } from "../../util/validate";

type AllOf<T> = { readonly [K in keyof T]-?: v.GenericSchema<unknown, unknown> };

const flag = v.optional(yesOrNo);
const someText = v.optional(text);
const texts = v.array(text);
const wholeNumber = (least: number): v.GenericSchema<unknown, number> =>
  v.pipe(v.number(), v.integer("must be a whole number"), v.minValue(least, `must be ${least} or more`));
const gibibytes = v.optional(
  v.pipe(
    v.unknown(),
    v.transform(String),
    v.regex(/^[1-9]\d*$/, "must be a whole number of GiB, without a unit"),
    v.transform(Number),
  ),
);
const accessModes = v.optional(v.array(choice(["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"])));
const scalar = v.pipe(v.union([v.string(), v.number(), v.boolean()], "must be text"), v.transform(String));
const mapping = <T>(value: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, Record<string, T>> =>
  v.pipe(v.custom<Record<string, unknown>>(isObject, "must be a mapping"), v.record(v.string(), value));

/** It must match the whole text. */
const pattern = v.pipe(
  scalar,
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      return new RegExp(`^(?:${new RegExp(dataset.value).source})$`);
    } catch {
      addIssue({ message: "is not a regular expression" });
      return NEVER;
    }
  }),
);

const valueRule = v.lazy((value) =>
  Array.isArray(value)
    ? v.pipe(
        v.array(scalar),
        v.transform((choices) => ({ type: "choice", choices }) as const),
      )
    : !isObject(value)
      ? v.pipe(
          choice(["any"]),
          v.transform((type) => ({ type })),
        )
      : "choices" in value
        ? v.pipe(
            fields({ choices: v.array(scalar), ignoresCase: flag, grows: flag }),
            v.transform((rule) => ({ type: "choice", ...rule }) as const),
          )
        : v.pipe(
            fields({ pattern, expected: text }),
            v.transform((rule) => ({ type: "pattern", ...rule }) as const),
          ),
);

const refusal = fields({
  when: mapping(pattern),
  key: text,
  reason: text,
  event: someText,
  isLikely: flag,
  suggested: v.optional(scalar),
} satisfies AllOf<Omit<Refusal, "where">>);

const parameterRules = fields({
  keys: v.optional(mapping(valueRule), {}),
  prefixes: v.optional(texts),
  matchesCase: flag,
  unknownKeyEvent: someText,
  inTree: v.optional(fields({ keys: texts, adds: v.optional(mapping(scalar)) })),
  refusals: v.optional(v.array(refusal)),
} satisfies AllOf<ParameterRules>);

const misfit = fields({
  disk: pattern,
  machine: v.lazy((value) =>
    isObject(value) && "lacks" in value
      ? fields({ lacks: choice(["isZonal", "hasUltraSsd"]) })
      : fields({ type: pattern }),
  ),
  reason: text,
  instead: text,
  event: someText,
  isLikely: flag,
} satisfies AllOf<Misfit>);

const TRAITS = {
  aliases: v.optional(texts),
  namePattern: v.optional(pattern),
  chart: someText,
  inTreeSource: someText,
  csi: flag,
  attaches: flag,
  disk: flag,
  dataLocation: v.optional(choice(["node", "replicated", "off-node"])),
  mayBeOffNode: flag,
  volumeDefinition: someText,
  volumesAreNamespaced: flag,
  replicas: v.optional(fields({ parameter: text, byDefault: wholeNumber(1) })),
  sharesReadOnly: flag,
  filesystemModes: accessModes,
  blockModes: accessModes,
  modeRefusal: someText,
  readOnlyRefusal: someText,
  mountRefusal: someText,
  staticOnly: flag,
  handle: v.optional(fields({ pattern, expected: text, event: someText } satisfies AllOf<HandleForm>)),
  rootOwned: flag,
  fsGroupPolicy: v.optional(choice(["File", "ReadWriteOnceWithFSType", "None"])),
  ignoresSelector: flag,
  topologyKey: someText,
  scope: v.optional(choice(["zone", "region", "node"])),
  zonesSpanned: v.optional(wholeNumber(1)),
  volumeZoneParameter: someText,
  needsNode: flag,
  minGiB: gibibytes,
  maxGiB: gibibytes,
  refusedParameters: v.optional(texts),
  parameterRules: v.optional(parameterRules),
  diskTypes: v.optional(
    fields({
      parameters: texts,
      unset: text,
      labelPrefix: someText,
      misfits: v.array(misfit),
    } satisfies AllOf<DiskTypes>),
  ),
  dataSources: v.optional(v.array(choice(["PersistentVolumeClaim", "VolumeSnapshot"]))),
  fileSystemParameter: someText,
  servesFargate: flag,
  expands: flag,
  expandNeedsSecret: flag,
  expandsDetached: flag,
  detachToPassGiB: gibibytes,
  cannotPassGiB: gibibytes,
  snapshotsBlockExpansion: flag,
  mutableParameters: v.optional(texts),
  source: someText,
} satisfies AllOf<DriverTraits>;

/** In a variant, `null` takes back what the driver says. */
const traits = v.pipe(
  v.unknown(),
  v.transform((written): unknown =>
    isObject(written)
      ? Object.fromEntries(Object.entries(written).map(([key, value]) => [key, value ?? undefined]))
      : written,
  ),
  fields(TRAITS),
);

export const driver = v.pipe(
  fields({
    ...TRAITS,
    name: text,
    csi: v.optional(yesOrNo, false),
    attaches: v.optional(yesOrNo, false),
    variants: v.optional(v.array(fields({ parameter: text, value: pattern, traits }))),
    handleVariants: v.optional(v.array(fields({ handle: pattern, traits }))),
  } satisfies AllOf<Driver>),
  v.check(({ topologyKey, scope }) => !topologyKey === !scope, "needs both `topologyKey` and `scope`, or neither"),
  v.check(({ minGiB = 0, maxGiB = Infinity }) => minGiB <= maxGiB, "has a `minGiB` above its `maxGiB`"),
);

const fieldTest = fields({
  path: v.lazy((value) => (Array.isArray(value) ? texts : text)),
  is: v.optional(v.unknown()),
  isNot: v.optional(v.unknown()),
  isSet: flag,
} satisfies AllOf<FieldTest>);
const condition = v.lazy((value) =>
  Array.isArray(value) ? v.array(fieldTest) : isObject(value) ? fieldTest : yesOrNo,
);
/** The empty path is the place that it leads from. */
const somePath = v.optional(v.string());

const operatorVolume = v.pipe(
  fields({
    path: v.pipe(v.string(), v.trim()),
    key: someText,
    defaultKey: someText,
    normalizesKey: flag,
    claim: text,
    when: v.optional(condition),
    namedIn: v.optional(texts),
    spec: somePath,
    size: someText,
    class: someText,
    selector: someText,
    defaultSize: someText,
    isImplicit: v.optional(v.lazy((value) => (isObject(value) ? fields({ unlessIn: text }) : yesOrNo))),
    deletedWhenRemoved: v.optional(condition),
  } satisfies AllOf<OperatorVolume>),
  v.check(({ spec, size, defaultSize }) => (spec ?? size ?? defaultSize) !== undefined, "needs `size` or `spec`"),
);

const replicaSet = v.pipe(
  fields({
    path: v.optional(text, "spec"),
    key: someText,
    defaultKey: someText,
    when: v.optional(condition),
    kind: someText,
    name: v.optional(text, "{name}"),
    replicas: someText,
    firstOrdinal: v.optional(wholeNumber(0)),
    ids: v.optional(choice(["counted", "random"])),
    shards: someText,
    pod: somePath,
    volumes: v.pipe(v.array(operatorVolume), v.nonEmpty("is empty")),
  } satisfies AllOf<ReplicaSet>),
  v.check(
    ({ replicas, volumes }) => !replicas || volumes.every(({ claim }) => claim.includes("{i}")),
    "has `replicas`, so each volume's `claim` needs `{i}`, for the replica's number",
  ),
);

export const operator = fields({
  group: text,
  kind: text,
  sets: v.pipe(v.array(replicaSet), v.nonEmpty("is empty")),
  deletesClaims: condition,
  deletesOnScaleDown: v.optional(condition),
  releasesClaims: flag,
  deletesStatefulSets: flag,
  movesDataFirst: flag,
  replicasAreCopies: flag,
  assumption: someText,
  expands: flag,
  overriddenBy: v.optional(texts),
  source: someText,
} satisfies AllOf<Operator>);

export const storageSystem = fields({
  name: text,
  installedBy: v.pipe(
    v.array(v.pipe(text, v.regex(/^[A-Z]\w*\/[^/]+$/, "must be `Kind/name`, such as `Deployment/operator`"))),
    v.nonEmpty("is empty"),
  ),
  settings: someText,
  drivers: v.pipe(v.array(fields({ name: text, switch: someText })), v.nonEmpty("is empty")),
  driverPrefix: someText,
  storageClass: v.optional(fields({ configMap: text, key: text })),
  staticClass: someText,
  erasesOnUninstall: v.optional(
    fields({
      chart: someText,
      confirmedBy: someText,
      confirmedInSettings: v.optional(pattern),
    } satisfies AllOf<Erasure>),
  ),
  source: someText,
} satisfies AllOf<StorageSystem>);

const shippedClass = fields({
  name: text,
  provisioner: text,
  bindingMode: v.optional(choice(["Immediate", "WaitForFirstConsumer"]), "Immediate"),
  isDefault: flag,
  expandable: flag,
  retains: flag,
  parameters: v.optional(mapping(scalar)),
} satisfies AllOf<Omit<ShippedClass, "hasUniqueName">>);

const ownPlatform = fields({
  classes: v.optional(v.array(shippedClass), []),
  drivers: v.optional(texts, []),
  autoscales: flag,
  counterparts: v.optional(mapping(text)),
  resolvesServices: flag,
  assignsFsGroup: flag,
  source: someText,
} satisfies AllOf<Platform>);

export const platform = v.lazy((value) => (isObject(value) ? ownPlatform : choice(PLATFORM_NAMES)));
