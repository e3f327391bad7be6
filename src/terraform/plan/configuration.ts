import { once } from "../../util/collections";
import type { Source, SourceBlock, SourceModule } from "../syntax/tree";
import { asArray, asObject, asText, dig, isObject, type JsonObject } from "../../util/json";

/** What plan JSON and the source both say of an expression. */
export interface Expression {
  readonly references: readonly string[];
  readonly isReference: boolean;
  readonly constant?: { readonly value: unknown };
  readonly entries?: ReadonlyMap<string, Expression>;
}

export interface Body {
  readonly type: string;
  readonly attributes: ReadonlyMap<string, Expression>;
  readonly blocks: readonly Body[];
  readonly dynamic?: { readonly iterator: string; readonly forEach: Expression };
}

/** A module call, in which references are resolved. */
export interface Scope {
  /** `module.a.module.b.`, or nothing for the root. */
  readonly prefix: string;
  readonly depth: number;
  readonly module: JsonObject;
  readonly call?: { readonly name: string; readonly json: JsonObject; readonly parent: Scope };
  readonly children: Map<string, Scope>;
  readonly blocks: ConfigBlock[];
  readonly source?: SourceModule;
}

export interface ConfigBlock {
  readonly address: string;
  readonly scope: Scope;
  readonly json: JsonObject;
  /** As plan JSON has it: without dynamic blocks. */
  readonly body: () => Body;
  readonly source?: SourceBlock;
}

export interface Configuration {
  readonly root: Scope;
  readonly blocks: ReadonlyMap<string, ConfigBlock>;
  readonly variables: JsonObject;
  readonly providers: JsonObject;
}

/** Far beyond any provider's schema; it only bounds recursion. */
const DEEPEST_BLOCK = 32;

export function readConfiguration(plan: JsonObject, source: Source | undefined): Configuration {
  const { root_module, provider_config } = asObject(plan.configuration);
  return configurationOf(asObject(root_module), asObject(plan.variables), asObject(provider_config), source);
}

/** @param module The root module, as a plan records it. */
export function configurationOf(
  module: JsonObject,
  variables: JsonObject,
  providers: JsonObject,
  source: Source | undefined,
): Configuration {
  const blocks = new Map<string, ConfigBlock>();
  const root: Scope = {
    prefix: "",
    depth: 0,
    module,
    children: new Map(),
    blocks: [],
    source: source?.modules.get(""),
  };
  const scopes = [{ scope: root, path: "" }];
  for (const { scope, path } of scopes) {
    for (const json of asArray(scope.module.resources).map(asObject)) {
      const relative = asText(json.address);
      if (!relative) continue;
      const block = {
        address: scope.prefix + relative,
        scope,
        json,
        body: once(() => readBody("", json.expressions, 0)),
        source: scope.source?.blocks.get(relative),
      };
      blocks.set(block.address, block);
      scope.blocks.push(block);
    }
    for (const [name, json] of Object.entries(asObject(scope.module.module_calls))) {
      const childPath = path ? `${path}.${name}` : name;
      const child: Scope = {
        prefix: `${scope.prefix}module.${name}.`,
        depth: scope.depth + 1,
        module: asObject(asObject(json).module),
        call: { name, json: asObject(json), parent: scope },
        children: new Map(),
        blocks: [],
        source: source?.modules.get(childPath),
      };
      scope.children.set(name, child);
      scopes.push({ scope: child, path: childPath });
    }
  }
  return { root, blocks, variables, providers };
}

export function readBody(type: string, expressions: unknown, depth: number): Body {
  const attributes = new Map<string, Expression>();
  const blocks: Body[] = [];
  for (const [name, json] of depth < DEEPEST_BLOCK ? Object.entries(asObject(expressions)) : []) {
    if (isExpression(json)) attributes.set(name, readExpression(json));
    else for (const nested of Array.isArray(json) ? json : [json]) blocks.push(readBody(name, nested, depth + 1));
  }
  return { type, attributes, blocks };
}

function isExpression(json: unknown): boolean {
  return isObject(json) && Object.keys(json).every((key) => key === "references" || key === "constant_value");
}

export function readExpression(json: unknown): Expression {
  const expression = asObject(json);
  const listed = asArray(expression.references).filter((reference) => typeof reference === "string");
  // Terraform lists each traversal and then its prefixes.
  const references = listed.filter((reference, index) => !continues(listed[index - 1] ?? "", reference));
  // JSON syntax keeps the raw "${…}" as a constant beside its references.
  const isConstant = references.length === 0 && "constant_value" in expression;
  return {
    references,
    isReference: references.length === 1,
    constant: isConstant ? { value: expression.constant_value } : undefined,
  };
}

function continues(longer: string, prefix: string): boolean {
  return longer.startsWith(prefix) && (longer[prefix.length] === "." || longer[prefix.length] === "[");
}

/** The expression that a module call gives for one of the module's variables. */
export function inputOf({ call }: Scope, variable: string): Expression | undefined {
  if (!call) return undefined;
  const given = dig(call.json, "expressions", variable);
  return given
    ? (call.parent.source?.blocks.get(`module.${call.name}`)?.attributes.get(variable) ?? readExpression(given))
    : undefined;
}

export function outputOf(scope: Scope, output: string): JsonObject | undefined {
  const json = dig(scope.module, "outputs", output);
  return isObject(json) ? json : undefined;
}

/** Every expression in a body, those of nested and dynamic blocks included. */
export function expressionsIn(body: Body): Expression[] {
  return [
    ...body.attributes.values(),
    ...(body.dynamic ? [body.dynamic.forEach] : []),
    ...body.blocks.flatMap(expressionsIn),
  ];
}
