import { removes } from "../model/resource";
import { show } from "../model/unknown";
import { advice, or, unsafe } from "./remedy";
import { setArgument } from "./support/edits";
import { importObject, move } from "./support/moves";
import { at, defineRule } from "./support/rule";
import { code, named, will } from "./support/words";

const NOT_IMPORTED = "exists and cannot be imported into the current release: invalid ownership metadata";

export const alreadyExists = defineRule({
  id: "already-exists",
  summary: "Terraform creates an object whose name is taken",
  severity: "error",
  causes: {
    "already-exists": ({ subject, change, other, freedBy }, problem) => {
      const { resource } = change;
      const common = {
        at: at(subject, "metadata", "name"),
        message: `the apply ${will(problem)} fail: ${named(subject)} already exists`,
        symptom: `"${show(subject.name)}" already exists`,
      };
      if (freedBy) {
        const remover = code(freedBy.resource.address);
        return {
          ...common,
          ...(resource.carrier === "helm" && { symptom: NOT_IMPORTED }),
          notes: [
            freedBy.isLater
              ? `${remover} removes it with its driver, but only after this create`
              : `${remover} removes it with its driver, and nothing orders that before this create, so the two race`,
          ],
          remedies: [
            advice(
              freedBy.isLater
                ? "remove the driver in an apply of its own first"
                : `remove the driver in an apply of its own first, or name ${code(freedBy.resource.block)} in \`depends_on\`${freedBy.resource.action === "delete" ? " and keep its block with `count = 0`" : ""}`,
            ),
          ],
        };
      }
      if (!other && resource.carrier === "helm")
        return {
          ...common,
          symptom: NOT_IMPORTED,
          notes: [
            change.action === "replace"
              ? "the uninstall does not wait, so it is still Terminating, with the old release's annotations"
              : "Helm adopts only an object with this release's `meta.helm.sh` annotations and the label `app.kubernetes.io/managed-by: Helm`",
          ],
          remedies: [
            change.action === "replace"
              ? advice("keep the release's name, or uninstall it in an apply of its own")
              : unsafe("let the release take it over", setArgument(resource, "take_ownership", true)),
            or(advice("have the chart use the object that exists, or another name")),
          ],
        };
      if (!other)
        return {
          ...common,
          notes: ["the cluster has it, and the state does not"],
          remedies: [importObject(subject, resource), or(advice("choose another name"))],
        };
      if (other === change)
        return {
          ...common,
          notes: ["`create_before_destroy` makes the new object while the old one still has the name"],
          remedies: [
            {
              ...advice("change the name along with it, or drop `create_before_destroy`"),
              id: "drop-create-before-destroy",
            },
          ],
        };
      if (removes(other.action) && other.after?.name !== subject.name)
        return {
          ...common,
          notes: [`${code(other.resource.address)} deletes it, and nothing orders that before this create`],
          remedies: [move(subject, other.resource, resource)],
        };
      return {
        ...common,
        notes: [`${code(other.resource.address)} makes it too`],
        remedies: [advice("give the two different names, or declare the object once")],
      };
    },
  },
});
