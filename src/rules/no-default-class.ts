import { DEFAULT_CLASS_ANNOTATION } from "../model/objects";
import { NO_CLASS_EVENT } from "./support/matching";
import { at, CLASS_FIELD, defineRule } from "./support/rule";
import { chainOf } from "./support/scheduling";
import { change } from "./support/snippets";
import { codes, named, will } from "./support/words";

export const noDefaultClass = defineRule({
  id: "no-default-class",
  summary: "A claim names no class, and the cluster has no default class",
  severity: "error",
  causes: {
    "no-class": ({ site, classes }, problem) => ({
      at: at(site.claim, ...CLASS_FIELD),
      message: `${named(site)} ${will(problem)} stay Pending: it names no class, and the cluster has no default`,
      notes: [
        classes.length > 0
          ? `the cluster has ${codes(classes)}, and none is the default`
          : "the cluster has no StorageClass at all",
      ],
      symptom: NO_CLASS_EVENT,
      fixes: [
        change("name a class", site.claim, { storageClassName: classes[0] ?? "CLASS" }),
        change("or make a class the default, with this on the class", site.claim, {
          metadata: { annotations: { [DEFAULT_CLASS_ANNOTATION]: "true" } },
        }),
      ],
      chain: chainOf("volume", { workload: site.maker, claim: site, volume: "no class" }),
    }),
  },
});
