import type { Resource } from "../../model/resource";
import { MAP_FIELDS, typedName } from "../../model/terraform-names";
import type { Fix } from "../finding";

type Value = string | number | boolean | readonly Value[] | Patch;

/** Part of an API object. */
interface Patch {
  readonly [field: string]: Value;
}

/** A string literal in HCL, where a user's `${` must not become an interpolation. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, "$1$1{");
}

export function hcl(text: string, ...lines: string[]): Fix {
  return { text, code: lines.join("\n"), language: "hcl" };
}

export function shell(text: string, ...lines: string[]): Fix {
  return { text, code: lines.join("\n"), language: "sh" };
}

/** A word that a shell takes literally. */
export function shellWord(text: string): string {
  return /^[\w./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A change to an object, in the syntax of the resource that declares it. */
export function change(text: string, { resource }: { readonly resource?: Resource }, patch: Patch): Fix {
  const carrier = resource?.carrier ?? "file";
  if (carrier === "typed") return hcl(text, ...typedLines(patch));
  return carrier === "manifest"
    ? hcl(text, ...objectLines(patch))
    : { text, code: yamlLines(patch).join("\n"), language: "yaml" };
}

const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const isPatch = (value: Value | undefined): value is Patch => typeof value === "object" && !Array.isArray(value);
const isPatchList = (value: Value): value is readonly Patch[] => Array.isArray(value) && isPatch(value[0]);
const hclKey = (key: string): string => (/^[A-Za-z_][\w-]*$/.test(key) ? key : quoted(key));

function literal(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (isPatch(value))
    return `{ ${Object.entries(value)
      .map(([key, inner]) => `${hclKey(key)} = ${literal(inner)}`)
      .join(", ")} }`;
  return typeof value === "string" ? quoted(value) : String(value);
}

function typedLines(patch: Patch): string[] {
  return Object.entries(patch).flatMap(([field, value]) => {
    const blocks = isPatchList(value) ? value : isPatch(value) && !MAP_FIELDS.has(field) ? [value] : undefined;
    return (
      blocks?.flatMap((block) => [`${typedName(field)} {`, ...indent(typedLines(block)), "}"]) ??
      `${typedName(field)} = ${literal(value)}`
    );
  });
}

function objectLines(patch: Patch): string[] {
  return Object.entries(patch).flatMap(([field, value]) =>
    isPatch(value)
      ? [`${hclKey(field)} = {`, ...indent(objectLines(value)), "}"]
      : `${hclKey(field)} = ${literal(value)}`,
  );
}

function yamlLines(patch: Patch): string[] {
  return Object.entries(patch).flatMap(([field, value]) =>
    isPatch(value) ? [`${field}:`, ...indent(yamlLines(value))] : `${field}: ${JSON.stringify(value)}`,
  );
}
