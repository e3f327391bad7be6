import type { PoolAttributes } from "../model/node-changes";
import { show } from "../model/unknown";
import type { Hindrance, WayBack } from "../predict/node-changes/causes";
import type { CauseOf, Rejection } from "../predict/problem";
import { advice } from "./remedy";
import { atChange, whatChanges } from "./support/node-removal";
import { defineRule } from "./support/rule";
import { rejectionEvent } from "./support/scheduling";
import { claimsNamed, codes, listed, named, selectorText, termsText, will } from "./support/words";

type Stranded = CauseOf<"stranded">;

interface Obstacle {
  readonly attribute: keyof PoolAttributes;
  /** Follows "and then". */
  readonly why: (cause: Stranded) => string;
  readonly fix: string;
}

const OUT_OF_REACH: Obstacle = {
  attribute: "zones",
  why: ({ reach, wayBack }) =>
    `no node that the pod can use is ${wayBack ? "sure to be " : ""}in reach of the volume, which needs ${termsText(reach)}`,
  fix: "keep nodes where the volume is, or first restore a snapshot of it where the nodes will be",
};

const tooFew = (why: string): Obstacle => ({
  attribute: "size",
  why: () => why,
  fix: "keep more nodes, or add them in another pool first",
});

const OBSTACLES: { readonly [R in Rejection]?: Obstacle } = {
  "volume-affinity": OUT_OF_REACH,
  "volume-zone": OUT_OF_REACH,
  "node-affinity": {
    attribute: "labels",
    why: ({ spec: { nodeSelector, nodeAffinity } }) =>
      `no node that the pod tolerates has ${listed([...(nodeSelector.length > 0 ? [codes([selectorText(nodeSelector)])] : []), ...(nodeAffinity ? [termsText(nodeAffinity)] : [])])}`,
    fix: "keep the label on a pool, or first change the pod's selector",
  },
  taint: {
    attribute: "taints",
    why: ({ untolerated }) =>
      `the pod does not tolerate ${codes(
        untolerated.map(({ key, value, effect }) => `${key}${value && `=${value}`}:${effect}`),
        "or",
      )}`,
    fix: "first give the pod a toleration, or keep nodes without the taint",
  },
  "disk-type": {
    attribute: "machineType",
    why: () => "the nodes' machine type cannot attach the volume's type of disk",
    fix: "choose a machine type that takes the disk, or first restore a snapshot of it to a type that the machine takes",
  },
  "anti-affinity": tooFew("anti-affinity leaves no node free"),
  "attach-limit": tooFew("the nodes that are left cannot attach any more volumes"),
  "host-port": tooFew("the pod's host port is taken on the nodes that are left"),
  spread: tooFew("the pod's spread constraint cannot be met"),
  "pod-affinity": tooFew("no node is beside the pods that it must run with"),
};

const NO_NODE = tooFew("no node is left for the pod");

const WAYS_BACK: Readonly<Record<WayBack, string>> = {
  autoscaler: "an autoscaler could add a node that fits, if one runs and may grow that far",
  "node-in-zone": "the pool has too few nodes to be sure of one there: the cloud picks their zones",
  "zone-kept": "the pool has fewer subnets than its nodes have zones, and the plan does not show which zones are left",
  label: "its node has the label now, but the pool does not set it, so new nodes lack it unless something else adds it",
  placement: "whether it fits depends on where the other evicted pods land",
};

const WHEN: Readonly<Record<Stranded["when"], string | undefined>> = {
  evicted: undefined,
  rollout: "the same apply creates or changes the workload, which could run only on the nodes as they are now",
  restart: "the pods run on for now: a node's labels and `NoSchedule` taints count only when a pod is scheduled",
  "next-pod": "no running pod mounts it now",
};

const IN_ORDER =
  "a StatefulSet makes no pod while one with a lower number is not ready, unless its policy is `Parallel`";

interface HindranceWords {
  readonly what: (name: string) => string;
  readonly why: string;
  readonly fix: string;
}

const mend = (what: string): string => `first mend that ${what}: \`pvc-preflight audit\` says what is wrong with it`;
const behindPod = (why: string): HindranceWords => ({
  what: (name) => `pod ${name} is Pending`,
  why,
  fix: mend("pod"),
});

const HINDRANCES: Readonly<Record<Hindrance["by"], HindranceWords>> = {
  order: behindPod(IN_ORDER),
  rollout: behindPod("its rollout has not finished, and the evicted pods are made again from that pod's template"),
  rival: behindPod("the replicas repel each other, so it may take the place that an evicted pod needs for its volume"),
  template: {
    what: (name) => `the pod template of ${name} already fits no node`,
    why: "the running pods are older than the template, and an evicted pod is made again from it",
    fix: "first mend the template's node selector, affinity or tolerations, or roll it back",
  },
  "lost-replica": {
    what: (name) => `pod ${name} will be Pending without its volume`,
    why: IN_ORDER,
    fix: "after the apply, delete that pod and its claim, so that it starts on a new volume",
  },
  "lost-claim": {
    what: (name) => `claim ${name} is Lost`,
    why: "the scheduler places no pod whose claim has lost its volume",
    fix: mend("claim"),
  },
};

export const volumeStranded = defineRule({
  id: "volume-stranded",
  summary: "A change of nodes leaves no node on which the pod of an existing volume can run",
  severity: "error",
  causes: {
    stranded: (cause, problem) => {
      const { nodeChange, claims, workloads, when, reason, wayBack } = cause;
      const { attribute, why, fix } = (reason && OBSTACLES[reason]) ?? NO_NODE;
      const subject = claims.length > 0 ? claimsNamed(claims) : `the pods of ${listed(workloads.map(named))}`;
      const { attributes } = nodeChange;
      return {
        at: atChange(nodeChange, wayBack === "node-in-zone" ? attributes?.size : attributes?.[attribute]),
        message: `${subject} ${will(problem)} be stranded${when === "restart" ? " at the next restart" : ""}: ${whatChanges(nodeChange)}, and then ${why(cause)}`,
        notes: [
          WHEN[when],
          wayBack && WAYS_BACK[wayBack],
          cause.holdsBackReplicas ? `later replicas stay down once they stop, since ${IN_ORDER}` : undefined,
        ],
        symptom: reason && reason !== "disk-type" ? rejectionEvent(reason) : undefined,
        remedies: [
          advice(
            wayBack === "node-in-zone"
              ? "give the pool a node for each of its zones, or make one pool for each zone"
              : fix,
          ),
        ],
        atMost: when === "evicted" || when === "rollout" ? "error" : "warning",
      };
    },

    "pods-parted": ({ nodeChange, claim, workloads }) => ({
      at: atChange(nodeChange),
      message: `a pod may not get ${claimsNamed([claim])} back: ${whatChanges(nodeChange)}, and nothing keeps the pods of ${listed(workloads.map(named))} on one node`,
      notes: [
        "they share a volume that attaches to one node at a time, which works now because they run on the same one",
      ],
      symptom: "Multi-Attach error for volume",
      remedies: [advice("first give them a required pod affinity on `kubernetes.io/hostname`, or a volume each")],
      atMost: "warning",
    }),

    "pods-held-back": ({ nodeChange, workloads, hindrance: { by, name } }) => {
      const { what, why, fix } = HINDRANCES[by];
      return {
        at: atChange(nodeChange),
        message: `the ${by === "lost-replica" ? "later replicas" : "evicted pods"} of ${listed(workloads.map(named))} may not come back: ${whatChanges(nodeChange)}, and ${what(codes([show(name)]))}`,
        notes: [why],
        remedies: [advice(fix)],
        atMost: "warning",
      };
    },

    "pod-not-recreated": ({ nodeChange, pods }) => ({
      at: atChange(nodeChange),
      message: `no controller will bring back ${listed(pods.map(named))}: ${whatChanges(nodeChange)}`,
      notes: ["the volumes stay, but a pod without an owner ends with its eviction"],
      remedies: [advice("make the pod again afterwards, or run it from a Deployment or a StatefulSet")],
      atMost: "note",
    }),
  },
});
