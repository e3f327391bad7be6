import { atResource, defineRule } from "./support/rule";
import { hcl } from "./support/snippets";
import { code, listed, named, will } from "./support/words";

export const deleteBlocked = defineRule({
  id: "delete-blocked",
  summary: "Terraform deletes or replaces a claim or volume that is still in use, and hangs",
  severity: "error",
  causes: {
    "delete-blocked": ({ change: { resource, after }, subject, holders, holderIsUpdated }, problem) => {
      const isClaim = subject.kind === "PersistentVolumeClaim";
      const [forcing] = resource.replacePaths;
      const isRenamed = after !== undefined && after.name !== subject.name;
      const holder = holders[0]?.resource;
      return {
        at: forcing ? { resource, path: forcing } : atResource(resource),
        message: `the apply ${will(problem)} hang: ${named(subject)} cannot be ${after ? "replaced" : "deleted"} while ${listed(holders.map(named))} ${holders.length > 1 ? "use" : "uses"} it`,
        notes: [
          holderIsUpdated && "Terraform deletes first, and only then updates what depended on the object",
          `it stays Terminating, and goes as soon as ${isClaim ? "its last pod does, which may be much later" : "its claim does"}`,
        ],
        symptom: `timeout after 20m: ${code(subject.name)} still exists with its protection finalizer`,
        fixes: [
          after && { text: "undo the change that forces the replacement" },
          isClaim &&
            isRenamed &&
            hcl(
              "or create the new claim first, so that the pods can move",
              "lifecycle {",
              "  create_before_destroy = true",
              "}",
            ),
          after &&
            !isRenamed &&
            holder &&
            hcl(
              `or replace ${code(holder.address)} along with it`,
              "lifecycle {",
              `  replace_triggered_by = [${resource.block.split(".").slice(-2).join(".")}]`,
              "}",
            ),
          !after && {
            text: `first apply a change that frees it, and remove the ${isClaim ? "claim" : "volume"} in a second apply`,
          },
        ],
      };
    },
  },
});
