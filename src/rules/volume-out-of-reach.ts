import { ZONE } from "../model/labels";
import type { Tie } from "../predict/problem";
import type { Fix } from "./finding";
import { at, CLASS_FIELD, defineRule, type Target } from "./support/rule";
import { atPlacement, chainOf, podPlaceNote, schedulingEvent, taintNote, tieNote } from "./support/scheduling";
import { change } from "./support/snippets";
import { code, codes, named, selectorText, will } from "./support/words";

function targetOf({ site, by, volume, storageClass }: Tie): Target {
  if (volume?.resource) return at(volume, "spec", "nodeAffinity");
  return storageClass?.resource
    ? at(storageClass, by === "immediate-binding" ? "volumeBindingMode" : "allowedTopologies")
    : at(site.claim, ...CLASS_FIELD);
}

function fixesOf({ site, by, storageClass }: Tie): Fix[] {
  switch (by) {
    case "immediate-binding":
      return [
        change(
          "use a class that makes the volume where the pod is scheduled",
          storageClass?.resource ? storageClass : site.claim,
          { volumeBindingMode: "WaitForFirstConsumer" },
        ),
      ];
    case "allowed-topologies":
      return [
        {
          text: "allow a zone in which the pod can run, or let the pod run in an allowed one: check its selector and tolerations",
        },
      ];
    case "existing-volume":
      return [{ text: "keep the pod where its volume is; a disk moves only through a snapshot and a new claim" }];
    default:
      return [{ text: "let the pod run where the volume is, or use a volume where the pod runs" }];
  }
}

export const volumeOutOfReach = defineRule({
  id: "volume-out-of-reach",
  summary: "No node that a pod may run on can reach its volumes",
  severity: "error",
  causes: {
    "out-of-reach": ({ unschedulable, ties, moved }, problem) => {
      const { workload } = unschedulable;
      const [tie] = ties;
      const isJoint = ties.length > 1;
      const what = isJoint
        ? `the volumes of claims ${codes(ties.map(({ site }) => site.name))} at once`
        : `the volume of ${named(tie.site)}`;
      return {
        at: (tie.by !== "immediate-binding" && atPlacement(workload)) || targetOf(tie),
        message:
          moved && !isJoint
            ? `${named(workload)} ${will(problem)} never start again: it is kept away from ${what}`
            : `${named(workload)} ${will(problem)} never start: no node open to it can reach ${what}`,
        notes: [...ties.slice(0, 5).map(tieNote), podPlaceNote(unschedulable), taintNote(unschedulable)],
        symptom: schedulingEvent(unschedulable),
        fixes:
          isJoint && tie.by !== "immediate-binding"
            ? [{ text: "keep all of a pod's volumes in one zone" }]
            : fixesOf(tie),
        chain: chainOf("zone", {
          workload,
          claim: tie.site,
          volume: tie.volume?.name ?? "new volume",
          zone: selectorText(tie.terms[0] ?? []),
        }),
      };
    },

    "disk-elsewhere": ({ workload, disk: { resource, zones = [] }, volume }, problem) => ({
      at: volume?.resource ? at(volume, "spec", "nodeAffinity") : (atPlacement(workload) ?? at(workload)),
      message: `${named(workload)} ${will(problem)} be scheduled outside the zone of ${code(resource.address)}, and never start`,
      notes: [`the disk is in ${codes(zones)}, and the scheduler knows only what node affinity tells it`],
      symptom: "FailedAttachVolume: AttachVolume.Attach failed",
      fixes: [
        volume
          ? change("pin the volume to its disk's zone, and have nodes there", volume, {
              nodeAffinity: {
                required: { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE, operator: "In", values: zones }] }] },
              },
            })
          : change("pin the pod to its disk's zone", workload, { nodeSelector: { [ZONE]: zones[0] ?? "" } }),
      ],
      chain: chainOf("zone", { workload, volume: volume?.name ?? resource.address, zone: zones.join(", ") }),
    }),
  },
});
