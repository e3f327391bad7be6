import type { Resource } from "../../model/resource";
import type { Order } from "../../model/world";
import { getOrMake, NONE, once } from "../../util/collections";
import { asArray, asObject, asText, type JsonObject } from "../../util/json";
import type { TerraformPlan } from "..";
import {
  type ConfigBlock,
  type Configuration,
  expressionsIn,
  inputOf,
  outputOf,
  readBody,
  readExpression,
  type Scope,
} from "./configuration";
import type { Entries } from "./entries";
import { type Edge, Reachability, type Vertex } from "./reachability";
import { resolveReference } from "./references";

export function readOrder({ configuration, entries, relevant }: TerraformPlan): Order {
  const graph = new Graph(configuration, entries);
  const recorded = new Map<Resource, ReadonlySet<string>>();
  const { reach } = graph;
  return {
    dependsOn: (from, to) => reach.reaches(graph.at(from.block), graph.at(to.block), String(to.key)),
    providerDependsOn: (from, to) => reach.reaches(graph.providerOf(from.block), graph.at(to.block), String(to.key)),
    among: (blocks) => {
      const reached = reach.among(Array.from(blocks, (block) => graph.at(block)));
      return (block) => reached(graph.at(block));
    },
    recordedDependencies: (resource) =>
      getOrMake(recorded, resource, () => new Set(entries.recorded.get(resource.address)?.map(String))),
    path: (from, to) =>
      reach.path(graph.at(from.block), graph.at(to.block)).flatMap(({ id }) => (id.endsWith(".") ? [] : id)),
    mayHideDependency: (from, to) =>
      (relevant().has(to.address) || relevant().has(to.block)) && graph.hidesReferences(from, to),
  };
}

class Graph {
  readonly reach = new Reachability();
  private readonly vertices = new Map<string, Vertex>();

  constructor(
    private readonly configuration: Configuration,
    private readonly entries: Entries,
  ) {}

  /** A block that the configuration no longer has depends on nothing. */
  at(address: string): Vertex {
    const block = this.configuration.blocks.get(address);
    return this.vertices.get(address) ?? (block ? this.block(block) : this.vertex(address, () => NONE));
  }

  providerOf(address: string): Vertex {
    const { blocks, providers } = this.configuration;
    const block = blocks.get(address);
    const key = asText(block?.json.provider_config_key) ?? "";
    return this.vertex(`provider ${key}`, () => {
      const { module_address: module, expressions } = asObject(providers[key]);
      const prefix = typeof module === "string" ? `${module}.` : "";
      let scope = block?.scope;
      while (scope && scope.prefix !== prefix) scope = scope.call?.parent;
      const references = expressionsIn(readBody("", expressions, 0)).flatMap((expression) => expression.references);
      return scope ? this.edges(references, scope) : NONE;
    });
  }

  hidesReferences(resource: Resource, to: Resource): boolean {
    const block = this.configuration.blocks.get(resource.block);
    if (!block) return false;
    if (this.reach.reachesOpaque(this.at(resource.block))) return true;
    // A workload that mounts a claim without a `claim_name` in its configuration has a dynamic block.
    return (
      !block.source &&
      resource.carrier === "typed" &&
      to.type.includes("persistent_volume_claim") &&
      !hasKey(block.json.expressions, "claim_name")
    );
  }

  private vertex(id: string, edges: () => readonly Edge[], flags: Partial<Vertex> = {}): Vertex {
    return getOrMake(this.vertices, id, () => ({ id, edges: once(edges), ...flags }));
  }

  private block(block: ConfigBlock): Vertex {
    const { address, scope, json, source } = block;
    const edges = (): Edge[] => [
      ...this.edges(
        [block.body(), ...(source ? [source] : [])].flatMap(expressionsIn).flatMap(({ references }) => references),
        scope,
      ),
      ...this.metaEdges(json, scope),
      { to: this.expansion(scope) },
      // The state remembers edges through locals and dynamic blocks. It remembers outdated ones too, so the source is better.
      ...(source ? NONE : this.recordedEdges(address)),
    ];
    return this.vertex(address, edges);
  }

  private readonly recordedByBlock = once(() => {
    const byBlock = new Map<string, Set<unknown>>();
    for (const { resource } of this.entries.all)
      for (const dependency of this.entries.recorded.get(resource.address) ?? NONE)
        getOrMake(byBlock, resource.block, () => new Set()).add(dependency);
    return byBlock;
  });

  private recordedEdges(address: string): Edge[] {
    return [...(this.recordedByBlock().get(address) ?? NONE)].flatMap((dependency) => {
      const block = this.configuration.blocks.get(String(dependency));
      return block ? [{ to: this.block(block) }] : [];
    });
  }

  /** What everything inside a module call waits for. */
  private expansion({ prefix, call }: Scope): Vertex {
    return this.vertex(`${prefix}.`, () =>
      call ? [...this.metaEdges(call.json, call.parent), { to: this.expansion(call.parent) }] : [],
    );
  }

  private wholeModule(scope: Scope): Vertex {
    return this.vertex(scope.prefix.slice(0, -1), () => [
      ...scope.blocks.map((block) => ({ to: this.block(block) })),
      ...[...scope.children.values()].map((child) => ({ to: this.wholeModule(child) })),
      ...Object.keys(scope.module.outputs ?? {}).map((output) => ({ to: this.output(scope, output) })),
    ]);
  }

  private output(scope: Scope, name: string): Vertex {
    const json = outputOf(scope, name) ?? {};
    return this.vertex(`${scope.prefix}output.${name}`, () => [
      ...this.edges(readExpression(json.expression).references, scope),
      ...this.metaEdges(json, scope),
      { to: this.expansion(scope) },
    ]);
  }

  private metaEdges(json: JsonObject, scope: Scope): Edge[] {
    const repeats = [json.count_expression, json.for_each_expression].flatMap(
      (expression) => readExpression(expression).references,
    );
    return this.edges([...repeats, ...asArray(json.depends_on).filter((name) => typeof name === "string")], scope);
  }

  private edges(references: readonly string[], scope: Scope): Edge[] {
    const { blocks } = this.configuration;
    return references.flatMap((reference): Edge[] => {
      const referent = resolveReference(reference, scope, (address) => blocks.has(address));
      switch (referent.kind) {
        case "resource": {
          const block = blocks.get(referent.block);
          return block ? [{ to: this.block(block), key: referent.key }] : [];
        }
        case "module":
          return [
            { to: referent.output ? this.output(referent.scope, referent.output) : this.wholeModule(referent.scope) },
          ];
        case "variable": {
          const edges = (): Edge[] =>
            this.edges(inputOf(scope, referent.name)?.references ?? NONE, scope.call?.parent ?? scope);
          return [{ to: this.vertex(`${scope.prefix}var.${referent.name}`, edges) }];
        }
        case "local": {
          const local = scope.source?.locals.get(referent.name);
          return [
            {
              to: this.vertex(
                `${scope.prefix}local.${referent.name}`,
                () => this.edges(local?.references ?? NONE, scope),
                { opaque: !local },
              ),
            },
          ];
        }
        case "context":
          return [];
      }
    });
  }
}

/** At any depth, however great. */
function hasKey(tree: unknown, key: string): boolean {
  const nodes = [tree];
  for (const node of nodes) {
    if (typeof node !== "object" || node === null) continue;
    if (Object.hasOwn(node, key)) return true;
    for (const inner of Object.values(node)) nodes.push(inner);
  }
  return false;
}
