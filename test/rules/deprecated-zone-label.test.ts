import {
  aws,
  awsOn,
  claim,
  CLASS,
  flagged,
  nameOf,
  node,
  pod,
  quiet,
  RUNS,
  storageClass,
  unawaited,
  volume,
  VOLUME,
  ZONE,
} from "../support";

const BETA = "failure-domain.beta.kubernetes.io/zone";
const classOn = (key) => [storageClass({ on: { [key]: "a" } }), unawaited(claim({ class: nameOf(CLASS) })), pod()];
const volumeWith = (options) => [volume({ class: "manual", ...options }), claim({ class: "manual" }), pod()];

quiet({
  "the current label": { plan: classOn(ZONE), cluster: aws(), ...RUNS },
  "the nodes still carry the old label": {
    plan: volumeWith({ on: { [BETA]: "a" } }),
    cluster: awsOn(node("a1", "a", { labels: { [BETA]: "a" } })),
    ...RUNS,
  },
  "a volume's old label falls back to the current one": {
    plan: volumeWith({ labels: { [BETA]: "a" } }),
    cluster: aws(),
    ...RUNS,
  },
});

flagged("deprecated-zone-label", {
  "allowed topologies": {
    plan: classOn(BETA),
    cluster: aws(),
    error: CLASS,
    says: [ZONE],
    workloads: { app: "stuck" },
  },
  "a volume's affinity": { plan: volumeWith({ on: { [BETA]: "a" } }), cluster: aws(), error: VOLUME },
  "from the plan alone": { plan: classOn(BETA), warning: CLASS },
});
