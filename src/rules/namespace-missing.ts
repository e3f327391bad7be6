import type { Resource } from "../model/resource";
import type { Fix } from "./finding";
import { dependsOnFix, isBeside, localName } from "./support/ordering";
import { at, defineRule } from "./support/rule";
import { hcl } from "./support/snippets";
import { code, named, will } from "./support/words";

function orderFix(resource: Resource, creator: Resource): Fix {
  const isTyped = resource.carrier === "typed" && creator.carrier === "typed";
  return isTyped && isBeside(resource, creator) && creator.key === undefined
    ? hcl("refer to the namespace, which orders the two", `namespace = ${localName(creator)}.metadata[0].name`)
    : dependsOnFix("create the namespace first", resource, creator);
}

export const namespaceMissing = defineRule({
  id: "namespace-missing",
  summary: "An object is created in a namespace that does not exist, or not yet",
  severity: "error",
  causes: {
    "namespace-missing": ({ subject, creator, remover }, problem) => ({
      at: at(subject, "metadata", "namespace"),
      message: `the apply ${will(problem)} fail on ${named(subject)}: namespace ${code(subject.namespace)} ${creator ? "is not created first" : remover ? "is being deleted" : "does not exist"}`,
      notes: [
        creator && `nothing makes it wait for ${code(creator.address)}`,
        remover && `${code(remover.address)} deletes the namespace`,
      ],
      symptom:
        remover && !creator
          ? `unable to create new content in namespace ${subject.namespace} because it is being terminated`
          : `namespaces "${subject.namespace}" not found`,
      fixes: [
        creator && subject.resource && creator.block !== subject.resource.block
          ? orderFix(subject.resource, creator)
          : { text: "create the namespace in a resource of its own and depend on it, or correct its name" },
      ],
    }),
  },
});
