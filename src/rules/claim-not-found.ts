import { keyOf } from "../model/objects";
import { at, defineRule } from "./support/rule";
import { chainOf } from "./support/scheduling";
import { change } from "./support/snippets";
import { code, named, will } from "./support/words";

export const claimNotFound = defineRule({
  id: "claim-not-found",
  summary: "A pod mounts a claim that its namespace does not have",
  severity: "error",
  causes: {
    "claim-missing": ({ workload, mount, name, similar, deletedBy }, problem) => ({
      at: at(workload, ...mount.path, "persistentVolumeClaim", "claimName"),
      message: `${named(workload)} ${will(problem)} never start: namespace ${code(workload.namespace)} has no claim ${code(name)}`,
      notes: [
        deletedBy && `the apply deletes it with ${code(deletedBy.address)}`,
        similar && `the plan has claim ${code(keyOf(similar))}, which nothing mounts`,
      ],
      symptom: `FailedScheduling: persistentvolumeclaim "${name}" not found`,
      fixes: [
        !similar
          ? { text: "declare the claim, or mount one that exists" }
          : similar.name === name
            ? change("a pod mounts only claims of its own namespace: put the claim there", similar, {
                metadata: { namespace: workload.namespace },
              })
            : change(`did you mean ${code(similar.name)}?`, workload, {
                persistentVolumeClaim: { claimName: similar.name },
              }),
      ],
      chain: chainOf("claim", { workload, claim: `${workload.namespace}/${name}` }),
    }),
  },
});
