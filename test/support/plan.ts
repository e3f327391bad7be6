// Lays resources out as `terraform show -json` does.
import { expressionOf, mapValues, sensitiveMaskOf, unknown, unknownMaskOf, valuesOf } from "./expressions";
import { asResource, resource } from "./resources";
import { isBlocks } from "./typed";

const localAddressOf = ({ mode, type, name }) => `${mode === "data" ? "data." : ""}${type}.${name}`;
const callOf = (module) => module.match(/^module\.([^.[]+)/)[1];

function identityOf(entry) {
  const { mode = "managed", type, name, index, module } = entry;
  const key = index === undefined ? "" : `[${JSON.stringify(index)}]`;
  return { address: `${module ? `${module}.` : ""}${localAddressOf(entry)}${key}`, mode, type, name, index };
}

function changeOf(entry) {
  const { actions, before = null } = entry;
  const survives = actions.includes("no-op") || actions.includes("update");
  const after = actions.includes("create") ? entry.planned : survives ? entry.stored : null;
  return {
    ...identityOf(entry),
    module_address: entry.module,
    previous_address: entry.movedFrom,
    deposed: entry.deposed,
    action_reason: entry.reason,
    change: {
      actions,
      before: valuesOf(before),
      after: valuesOf(after),
      after_unknown: unknownMaskOf(after) ?? {},
      before_sensitive: sensitiveMaskOf(before) ?? false,
      after_sensitive: sensitiveMaskOf(after) ?? false,
      replace_paths: entry.replacePaths,
      importing: entry.importing,
    },
  };
}

const expressionsOf = (body) =>
  mapValues(body, (value) => (isBlocks(value) ? value.map(expressionsOf) : expressionOf(value)));

const providerOf = ({ type, alias }) => [type.split("_")[0], alias].filter(Boolean).join(".");

/** The first instance of a block speaks for all. */
function blocksOf(entries) {
  const firsts = new Map(entries.toReversed().map((entry) => [localAddressOf(entry), entry]));
  return [...firsts].map(([address, entry]) => ({
    ...identityOf({ ...entry, index: undefined }),
    address,
    provider_config_key: providerOf(entry),
    expressions: expressionsOf(entry.written),
    depends_on: entry.dependsOn,
    for_each_expression: entry.forEach && expressionOf(entry.forEach),
  }));
}

function configurationOf(entries, variables, modules) {
  const calls = new Set(entries.flatMap(({ module }) => (module ? callOf(module) : [])));
  const moduleCall = (call, { inputs = {}, defaults = {}, outputs = {}, dependsOn, forEach } = {}) => ({
    source: `./${call}`,
    expressions: mapValues(inputs, expressionOf),
    depends_on: dependsOn,
    for_each_expression: forEach && expressionOf(forEach),
    module: {
      resources: blocksOf(entries.filter(({ module }) => module && callOf(module) === call)),
      variables: { ...mapValues(inputs, () => ({})), ...mapValues(defaults, (value) => ({ default: value })) },
      outputs: mapValues(outputs, (value) => ({ expression: expressionOf(value) })),
    },
  });
  return {
    provider_config: Object.fromEntries(
      entries.map((entry) => [providerOf(entry), { name: entry.type.split("_")[0], alias: entry.alias }]),
    ),
    root_module: {
      resources: blocksOf(entries.filter(({ module }) => !module)),
      module_calls: Object.fromEntries([...calls].map((call) => [call, moduleCall(call, modules[call])])),
      variables: mapValues(variables, (value) => ({ sensitive: value?.isSensitive })),
    },
  };
}

function stateOf(entries) {
  const within = (module) =>
    entries
      .filter((entry) => entry.module === module)
      .map((entry) => ({
        ...identityOf(entry),
        deposed_key: entry.deposed,
        values: valuesOf(entry.before),
        sensitive_values: sensitiveMaskOf(entry.before),
        depends_on: entry.recorded ?? entry.dependsOn,
      }));
  const modules = [...new Set(entries.flatMap(({ module }) => module ?? []))];
  const child_modules = modules.map((address) => ({ address, resources: within(address) }));
  return { format_version: "1.0", values: { root_module: { resources: within(undefined), child_modules } } };
}

/** `modules` describes each module call, and `referenced` lists the resources of `relevant_attributes`. */
export function planOf(resources, { variables = {}, modules = {}, referenced = [], ...rest } = {}) {
  const entries = resources.flat(2).map(asResource);
  const configured = entries.filter(({ written }) => written);
  const later = resource("terraform_data", "later", {}, { output: unknown() });
  if (JSON.stringify([configured.map(({ written }) => written), modules]).includes("terraform_data.later"))
    [entries, configured].forEach((list) => list.push(later));
  const existing = entries.filter(({ before }) => before);
  const plan = {
    format_version: "1.2",
    terraform_version: "1.15.5",
    variables: mapValues(variables, (value) => ({ value: valuesOf(value) })),
    planned_values: { root_module: {} },
    resource_changes: entries.filter(({ actions }) => actions.length > 0).map(changeOf),
    prior_state: existing.length > 0 ? stateOf(existing) : undefined,
    configuration: configurationOf(configured, variables, modules),
    relevant_attributes: referenced.map((address) => ({ resource: address, attribute: ["metadata", 0, "name"] })),
    complete: entries.every(({ actions, mode }) => actions.length > 0 || mode === "data"),
    errored: false,
    ...rest,
  };
  return JSON.parse(JSON.stringify(plan));
}
