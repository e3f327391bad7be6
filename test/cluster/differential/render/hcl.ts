/** HCL that stands as it is written. */
export class Expression {
  constructor(readonly text: string) {}
}

/** An object is a block, and an array of objects a repeated one. Undefined and empty arrays are left out. */
export type Body = Record<string, unknown>;

export const map = (entries: Record<string, string> | undefined) =>
  entries &&
  new Expression(
    `{ ${Object.entries(entries)
      .map(([key, value]) => `"${key}" = "${value}"`)
      .join(", ")} }`,
  );

const isBody = (value: unknown): value is Body => typeof value === "object" && !(value instanceof Expression);

function expression(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(expression).join(", ")}]`;
  return value instanceof Expression ? value.text : JSON.stringify(value);
}

export function block(header: string, body: Body): string {
  const lines = Object.entries(body).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const items = [value].flat();
    return items.every(isBody) ? items.map((item) => block(name, item)) : [`${name} = ${expression(value)}`];
  });
  return [`${header} {`, ...lines.map((line) => line.replaceAll(/^/gm, "  ")), "}"].join("\n");
}
