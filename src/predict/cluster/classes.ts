import { wholeGiB } from "../../catalog/create-volume";
import { configuredDriver, type Driver } from "../../catalog/driver";
import { isPlugin } from "../../catalog/drivers";
import { HIDDEN, type ParameterError, parameterErrors } from "../../catalog/parameters/check";
import { findClassByUniqueName, toStorageClass } from "../../catalog/platforms";
import { hasUnknownEntries, knownEntries, type StringMap, valueIn } from "../../model/labels";
import { type Claim, isInTree, type StorageClass } from "../../model/objects";
import type { Quantity } from "../../model/quantity";
import { alters, type Resource } from "../../model/resource";
import { isUnknown, known, type Name, show, unknownName } from "../../model/unknown";
import { compareText, getOrMake, NONE, once } from "../../util/collections";
import type { Doubt } from "../../model/doubt";
import { DOUBTS } from "../doubts";
import { unknownField, unknownFields } from "../unknown-fields";
import { ClusterFacts } from "./facts";
import { type Entry, finalOf, isCreated } from "./inventory";

/** A class name, with all that is known of what stands behind it. */
export interface ClassInfo {
  readonly name: Name;
  /** `missing`: no StorageClass has the name, which still lets static volumes bind. */
  readonly standing: "known" | "assumed" | "unknown" | "missing";
  /** It is only guessed to be missing, because the plan's own volumes carry its name. */
  readonly isGuess?: boolean;
  readonly storageClass?: StorageClass;
  readonly driver?: Driver;
  /** `WaitForFirstConsumer`, as in the PV controller's `IsDelayBindingMode`. */
  readonly isDelayBinding: boolean;
  readonly provisions: boolean;
  /** The resource that creates it in this apply. */
  readonly creator?: Resource;
  /** They weigh on any claim of the class; for a missing class, only on one that fails to bind. */
  readonly doubts: readonly Doubt[];
}

/** What a claim without a class can be given. */
interface DefaultClass {
  readonly info: ClassInfo | undefined;
  /** The claim may be admitted before this class is the default, and then first looks for a volume without a class. */
  readonly retroactive: boolean;
}

/** Stands for the default class of a cluster that the input does not show. */
export const ASSUMED_DEFAULT: ClassInfo = {
  name: unknownName("default"),
  standing: "assumed",
  isDelayBinding: true,
  provisions: true,
  doubts: [DOUBTS.defaultClass],
};

export class Classes {
  private readonly infos = new Map<Name, ClassInfo>();

  constructor(private readonly cluster: ClusterFacts) {}

  /** The class as new claims meet it. */
  named(name: Name): ClassInfo {
    return getOrMake(this.infos, name, () => this.resolve(name));
  }

  /** The class as it was when the existing volumes were made. */
  formerly(name: Name): ClassInfo {
    const current = this.cluster.inventory.classes.named(name)?.current;
    return current ? this.known(current) : this.named(name);
  }

  names(): string[] {
    return [...this.cluster.inventory.classes.values()]
      .filter(finalOf)
      .map(({ name }) => show(name))
      .sort();
  }

  /** Several, where the claim and a new default class are created in no fixed order. */
  defaultsFor({ resource }: Claim): readonly DefaultClass[] {
    const { standing, rising } = this.defaults();
    const timings = rising.map((candidate) => ({ ...candidate, timing: this.cluster.timing(candidate.by, resource) }));
    const settled = timings.filter(({ timing }) => timing === "before");
    const racing = timings
      .filter(({ timing }) => timing === "either")
      .map(({ info }) => ({ info, retroactive: false }));
    if (settled.length > 0) return [...settled.map(({ info }) => ({ info, retroactive: false })), ...racing];
    if (standing) return [{ info: standing, retroactive: false }, ...racing];
    return timings.length > 0
      ? [...racing, ...timings.map(({ info }) => ({ info, retroactive: true }))]
      : [{ info: undefined, retroactive: false }];
  }

  /** The class that a new claim names, or most likely gets. */
  likelyFor(claim: Claim): ClassInfo | undefined {
    return claim.className === undefined ? this.defaultsFor(claim)[0]?.info : this.named(claim.className);
  }

  /** Every class name under which the claim could look for a volume. */
  possibleNames(claim: Claim): readonly Name[] {
    if (claim.className !== undefined) return [claim.className];
    return this.defaultsFor(claim).flatMap(({ info, retroactive }) =>
      info ? (retroactive ? ["", info.name] : info.name) : "",
    );
  }

  /** The default that the apply leaves in place, and those that it brings. */
  private readonly defaults = once(() => {
    const { inventory, world, platform } = this.cluster;
    const standing: StorageClass[] = [];
    const rising: { info: ClassInfo; by: Resource }[] = [];
    for (const entry of inventory.classes.values()) {
      const storageClass = finalOf(entry);
      const patch = world.defaultClassPatches.get(entry.name);
      if (!storageClass || !(patch?.isDefault ?? isDefaultAfter(entry))) continue;
      const by =
        patch && alters(patch.resource.action)
          ? patch.resource
          : isCreated(entry) || !entry.current?.isDefault
            ? entry.writer?.resource
            : undefined;
      if (by) rising.push({ info: this.named(entry.name), by });
      else standing.push(entry.current ?? storageClass);
    }
    for (const [name, { isDefault, resource }] of world.defaultClassPatches)
      if (isDefault && !inventory.classes.named(name)) rising.push({ info: this.named(name), by: resource });
    const [newest] = standing.sort(byDefaultPrecedence);
    const isOpen = !this.cluster.isClosed("StorageClass") && !platform && rising.length === 0;
    const unsure = [...inventory.classes.values()].find((entry) => isUnknown(finalOf(entry)?.isDefault))?.name;
    const likely: ClassInfo | undefined =
      unsure === undefined || rising.length > 0
        ? undefined
        : { ...this.named(unsure), standing: "assumed", doubts: [DOUBTS.unknownDefault(unsure)] };
    return { standing: newest ? this.named(newest.name) : isOpen ? ASSUMED_DEFAULT : likely, rising };
  });

  private resolve(name: Name): ClassInfo {
    const { inventory, world } = this.cluster;
    const entry = inventory.classes.named(name);
    const storageClass = finalOf(entry);
    if (entry && storageClass) {
      return {
        ...this.known({ ...storageClass, resource: entry.writer?.resource }),
        creator: isCreated(entry) ? entry.writer?.resource : undefined,
      };
    }
    const missing = { name, standing: "missing", isDelayBinding: false, provisions: false } as const;
    const unknown = { name, standing: "unknown", isDelayBinding: false, provisions: true } as const;
    if (name === "") return { ...missing, doubts: NONE };
    if (isUnknown(name)) return { ...unknown, doubts: [unknownField("class")] };
    if (entry?.remover || this.cluster.isClosed("StorageClass") || world.absentClasses.has(name))
      return { ...missing, doubts: this.cluster.absenceDoubts("StorageClass", name) };
    const guessed = this.cluster.platform ? undefined : findClassByUniqueName(name);
    if (guessed)
      return {
        ...this.known(toStorageClass(guessed.shipped)),
        standing: "assumed",
        doubts: [DOUBTS.shippedClass(name, guessed.platform)],
      };
    // A name that the plan's own volumes carry is most likely just a label for pairing them with claims.
    if (this.cluster.pool.hasDeclared(name)) return { ...missing, isGuess: true, doubts: [DOUBTS.noSuchClass(name)] };
    return { ...unknown, doubts: [DOUBTS.unknownClass(name)] };
  }

  private known(storageClass: StorageClass): ClassInfo {
    const { name, provisioner, parameters, bindingMode } = storageClass;
    const listed = this.cluster.driverOfClass(storageClass);
    // No controller serves a `kubernetes.io/` name that is no plugin's. Modules make one up to pair static volumes.
    const provisions = listed !== undefined || !isInTree(storageClass) || isPlugin(show(provisioner));
    const isVague = hasUnknownEntries(parameters);
    const isPowerless = this.cluster.world.cloud?.addOnsWithoutCredentials.some(
      ({ driver }) => driver === listed?.name,
    );
    const doubts = [
      ...unknownFields(storageClass),
      ...(isPowerless && listed ? [DOUBTS.credentials(listed.name)] : NONE),
      ...(isVague && listed?.volumeZoneParameter ? [unknownField("parameters")] : NONE),
      ...(listed || !provisions || !known(provisioner) ? NONE : [DOUBTS.unknownDriver(show(provisioner))]),
    ];
    const driver = listed && driverWith(listed, parameters);
    return {
      name,
      standing: "known",
      storageClass,
      driver,
      isDelayBinding: bindingMode === "WaitForFirstConsumer",
      provisions,
      doubts,
    };
  }
}

/** Unknown parameters may lift any of the driver's limits but those on file systems. */
export function driverWith(driver: Driver, parameters: StringMap): Driver {
  const configured = configuredDriver(driver, knownEntries(parameters));
  // A snapshot hides the values that no built-in driver reads, and a team's own driver may read one.
  const isHidden = ({ parameter }: { parameter: string }): boolean => valueIn(parameters, parameter) === HIDDEN;
  if (!driver.variants?.length || !(hasUnknownEntries(parameters) || driver.variants.some(isHidden))) return configured;
  const blockModes = driver.disk ? undefined : driver.blockModes;
  return { ...configured, blockModes, maxGiB: undefined, detachToPassGiB: undefined };
}

/** What the driver has against a class's parameters, the gravest first. */
export function errorsOfClass(
  storageClass: StorageClass,
  driver: Driver,
  request?: Quantity,
): readonly ParameterError[] {
  const { provisioner, parameters, hasAllParameters } = storageClass;
  if (!hasAllParameters || isUnknown(provisioner) || isUnknown(parameters)) return NONE;
  const gib = request ? wholeGiB(request) : NaN;
  const known = getOrMake(parameterChecks, parameters, () => new Map<string, readonly ParameterError[]>());
  return getOrMake(known, `${provisioner} ${driver.source} ${gib}`, () =>
    parameterErrors(driver, { provisioner, parameters }, gib),
  );
}

const parameterChecks = new WeakMap<object, Map<string, readonly ParameterError[]>>();

/** The state hides an annotation that the configuration never set, so an update leaves that one as it is. */
function isDefaultAfter(entry: Entry<StorageClass>): boolean {
  const { writer, live } = entry;
  const isHidden = writer?.action === "update" && writer.before?.isDefault === writer.after?.isDefault;
  return ((isHidden && live) || finalOf(entry))?.isDefault === true;
}

/** Of several default classes the newest wins, then the first by name. */
export function byDefaultPrecedence(a: StorageClass, b: StorageClass): number {
  return compareText(b.created ?? "", a.created ?? "") || compareText(show(a.name), show(b.name));
}
