import { HOSTNAME } from "../model/labels";
import { DEFAULT_CLASS_ANNOTATION } from "../model/objects";
import type { ClaimSite, Problem } from "../predict/problem";
import { at, CLASS_FIELD, defineRule } from "./support/rule";
import {
  atPod,
  chainOf,
  podPlaceNote,
  rejectionEvent,
  schedulingEvent,
  tieNote,
  UNBOUND_EVENT,
} from "./support/scheduling";
import { change } from "./support/snippets";
import { classNamed, code, codes, counted, named, will } from "./support/words";

const setOf = ({ maker }: ClaimSite): ClaimSite["maker"] => (maker?.apiKind === "StatefulSet" ? maker : undefined);

const stops = (site: ClaimSite, problem: Problem, why: string): string =>
  `${named(site.maker ?? site)} ${will(problem)} stop at ${named(site)}: ${why}`;

export const statefulSetClaimUnbound = defineRule({
  id: "stateful-set-claim-unbound",
  summary: "A StatefulSet's claim stays unbound: no default class, too few volumes or too few zones",
  severity: "error",
  causes: {
    "no-class": ({ site, classes }, problem) =>
      setOf(site) && {
        at: at(site.claim, ...CLASS_FIELD),
        message: stops(site, problem, "its template names no class, and the cluster has no default"),
        notes: [
          classes.length > 0 &&
            `the cluster has ${codes(classes)}, and none is annotated ${code(DEFAULT_CLASS_ANNOTATION)}`,
        ],
        symptom: UNBOUND_EVENT,
        fixes: [
          change("name a class in the template", site.claim, { storageClassName: classes[0] ?? "CLASS" }),
          { text: "or make a class the default" },
        ],
        chain: chainOf("volume", { workload: site.maker, claim: site, volume: "no class" }),
      },

    "no-volume-left": ({ site, className, late, volumes }, problem) => {
      const set = setOf(site);
      if (!set || !(problem.certain || problem.hasNoEscape)) return undefined;
      return {
        at: at(set, "spec", "replicas"),
        message: stops(site, problem, "there are too few volumes"),
        notes: [
          `the set has ${counted(set.replicas, "replica")}, and ${classNamed({ name: className })} has ${counted(volumes.length, "suitable volume")}${volumes.length > 0 ? `: ${codes(volumes.map(({ name }) => name))}` : ""}`,
          "nothing provisions more: each replica needs a volume of its own",
        ],
        symptom: late ? rejectionEvent("no-volume") : UNBOUND_EVENT,
        fixes: [
          { text: "add a volume for each replica, or use a class that provisions them" },
          volumes.length > 0 &&
            volumes.length < set.replicas &&
            change("or run fewer replicas", set, { replicas: volumes.length }),
        ],
        chain: chainOf("volume", { workload: set, claim: site, volume: "none left" }),
      };
    },

    "no-node": ({ unschedulable, tie }, problem) => {
      const { workload, decisive } = unschedulable;
      if (!tie || !setOf(tie.site) || (decisive !== "anti-affinity" && decisive !== "spread")) return undefined;
      const [term] = decisive === "spread" ? workload.pod.spread : workload.pod.antiAffinity;
      const domains = term?.topologyKey === HOSTNAME ? "nodes" : "zones";
      const pinning = tie.by === "allowed-topologies" && tie.storageClass?.resource ? tie.storageClass : undefined;
      return {
        at: pinning
          ? at(pinning, "allowedTopologies")
          : atPod(workload, decisive === "spread" ? "topologySpreadConstraints" : "affinity"),
        message: stops(tie.site, problem, `its volumes reach too few ${domains}`),
        notes: [
          term && `its ${counted(workload.replicas, "replica")} must keep apart by ${code(term.topologyKey)}`,
          tieNote(tie),
          podPlaceNote(unschedulable),
        ],
        symptom: schedulingEvent(unschedulable),
        fixes: [
          tie.by === "immediate-binding"
            ? change("let the scheduler choose before the volume is made", tie.storageClass ?? workload, {
                volumeBindingMode: "WaitForFirstConsumer",
              })
            : { text: `offer volumes in as many ${domains} as there are replicas` },
          { text: "or make the rule that keeps the replicas apart a preference, or run fewer of them" },
        ],
        chain: chainOf("zone", { workload, claim: tie.site, zone: `no free ${domains}` }),
      };
    },

    "brief-wait": ({ workload, template, className }) => ({
      at: at(template, ...CLASS_FIELD),
      message: `the pods of ${named(workload)} will report an unbound claim for a moment, which is harmless`,
      notes: [`${classNamed({ name: className })} binds at once, and each pod waits until its volume is provisioned`],
      symptom: UNBOUND_EVENT,
      fixes: [],
      atMost: "note",
    }),
  },
});
