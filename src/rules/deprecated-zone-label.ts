import { SUCCESSOR_LABELS } from "../model/labels";
import { at, defineRule } from "./support/rule";
import { schedulingEvent } from "./support/scheduling";
import { code, named } from "./support/words";

export const deprecatedZoneLabel = defineRule({
  id: "deprecated-zone-label",
  summary: "An object selects nodes by an old failure-domain label, which they may not carry",
  severity: "error",
  causes: {
    "old-zone-label": ({ subject, path, key, unschedulable }) => ({
      at: unschedulable && !subject.resource ? at(unschedulable.workload) : at(subject, ...path),
      message: `${named(subject)} asks for the old label ${code(key)}, which ${unschedulable ? "no node has" : "the nodes may not have"}`,
      notes: [
        "the scheduler matches the key literally, and does not fall back on the new one",
        !unschedulable && "pass --cluster to see whether the nodes still carry it",
      ],
      symptom: unschedulable && schedulingEvent(unschedulable),
      fixes: [{ text: `use the key ${code(SUCCESSOR_LABELS.get(key) ?? "")}` }],
    }),
  },
});
