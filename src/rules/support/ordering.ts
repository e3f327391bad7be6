import type { Resource } from "../../model/resource";
import type { Fix } from "../finding";
import { hcl } from "./snippets";
import { code } from "./words";

/** A resource block's name inside its own module. */
export const localName = ({ type, name }: Resource): string => `${type}.${name}`;

export const isBeside = (a: Resource, b: Resource): boolean => a.modulePath.join() === b.modulePath.join();

/** A reference cannot cross modules, so the dependency goes into the innermost module that holds both. */
export function dependsOnFix(text: string, later: Resource, earlier: Resource): Fix {
  let depth = 0;
  while (depth < later.modulePath.length && later.modulePath[depth] === earlier.modulePath[depth]) depth++;
  const [from, to] = [later.modulePath[depth], earlier.modulePath[depth]];
  return hcl(
    from ? `${text}, in the call of module ${code(from)}` : text,
    `depends_on = [${to ? `module.${to}` : localName(earlier)}]`,
  );
}
