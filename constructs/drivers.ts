import { configuredDriver, type Driver } from "../src/catalog/driver";
import { findDriver } from "../src/catalog/drivers";
import { DiskDriver } from "./choices";
import { asList, isKnown, type PropChecks } from "./prop-checks";
import type { TextMap } from "./storage-object";

/** The catalog's driver as these parameters configure it. Absent when the catalog lacks it, or a token hides it. */
export function driverFor(provisioner: string | undefined, parameters: TextMap = {}): Driver | undefined {
  const driver = provisioner === undefined ? undefined : findDriver(provisioner);
  if (!driver) return undefined;
  const decisive = new Set(driver.variants?.map(({ parameter }) => parameter.toLowerCase()));
  const hidden = isKnown(parameters)
    ? Object.entries(parameters).some(([key, value]) => decisive.has(key.toLowerCase()) && !isKnown(value))
    : decisive.size > 0;
  return hidden ? undefined : configuredDriver(driver, new Map(Object.entries(parameters)));
}

export function diskDriver(check: PropChecks, name: DiskDriver): Driver & { readonly topologyKey: string } {
  check.choice("driver", name, DiskDriver);
  const driver = findDriver(name);
  if (!driver?.topologyKey)
    return check.refuse("driver", name, "its topology key is needed at synth", "Pass a member of `DiskDriver`");
  return { ...driver, topologyKey: driver.topologyKey };
}

export function checkParameters(check: PropChecks, driver: Driver, parameters: TextMap = {}): void {
  for (const [key, value] of Object.entries(parameters))
    if (driver.refusedParameters?.some((refused) => refused.toLowerCase() === key.toLowerCase()))
      check.refuse(
        `parameters.${key}`,
        value,
        `${driver.name} refuses that parameter`,
        "Remove it, and name the zones in the `zones` of a `ZonalStorageClass`",
      );
}

/** Azure's own resources call a zone `1`, but no node is labelled so. */
export function checkZoneSpelling(check: PropChecks, prop: string, driver: string, zones: readonly string[]): void {
  const bare = driver === DiskDriver.AZURE_DISK ? asList(zones).find((zone) => /^\d+$/.test(zone)) : undefined;
  if (bare)
    check.refuse(prop, bare, "Azure labels nodes with the region in front", `Write it like "westeurope-${bare}"`);
}
