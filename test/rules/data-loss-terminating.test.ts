// A claim that an interrupted apply left Terminating goes with its last pod, whichever apply takes that away.
import { eksNodes, GROUP, nodeGroup } from "../support/pools";
import { awsOn, aws, bound, claim, deleted, deployment, flagged, job, kept, quiet, running, updated } from "../support";

const data = claim({ class: "gp3" });
const app = deployment();
const clusterWith = (reclaim) =>
  aws(bound(data, { reclaim }, { deletionTimestamp: "2026-01-01T00:00:00Z" }), running(app, "a1"));
const scaledToZero = [kept(data), updated(app, deployment({ replicas: 0 }))];
const LOST = {
  lost: { data: "certain" },
  fates: { data: "deleted" },
  error: "kubernetes_deployment_v1.app",
  says: ["already Terminating"],
};

flagged("data-loss", {
  "its workload is removed": { plan: [deleted(app)], cluster: clusterWith("Delete"), ...LOST },
  "its workload is scaled to zero": { plan: scaledToZero, cluster: clusterWith("Delete"), ...LOST },
});

const upgrade = [updated(nodeGroup(), nodeGroup({ version: "1.34" }))];
const onPool = (volume, pods = running(app, "workers-0")) =>
  awsOn([eksNodes(), eksNodes("other")], bound(data, volume, { deletionTimestamp: "2026-01-01T00:00:00Z" }), pods);
const inPhase = (phase, ...nodes) => running(job(), ...nodes).map((pod) => ({ ...pod, status: { phase } }));

flagged("data-loss", {
  "its pod is evicted": { plan: upgrade, cluster: onPool({}), ...LOST, error: GROUP },
  "one of its pods is evicted, and another goes on holding it": {
    plan: upgrade,
    cluster: onPool({}, running(app, "workers-0", "other-0")),
    error: GROUP,
    lost: { data: "possible" },
    says: ["may be deleted", "some of its pods are evicted", "the evicted pods cannot start again"],
  },
  "a finished pod holds it, and goes with its node": {
    plan: upgrade,
    cluster: onPool({}, inPhase("Succeeded", "workers-0")),
    ...LOST,
    error: GROUP,
  },
  "so does one that never started": {
    plan: upgrade,
    cluster: onPool({}, inPhase("Pending", "workers-0")),
    ...LOST,
    error: GROUP,
  },
  "a finished pod holds it, and goes with its Job": {
    plan: [deleted(job())],
    cluster: onPool({}, inPhase("Succeeded", "workers-0")),
    ...LOST,
    error: "kubernetes_job_v1.app",
  },
  "its retained data is on a node that goes": {
    plan: upgrade,
    cluster: onPool({ reclaim: "Retain", source: { local: { path: "/mnt" } } }),
    error: GROUP,
    lost: { data: "certain" },
  },
});

flagged("data-left-behind", {
  "its pod is evicted, and its volume is retained": {
    plan: upgrade,
    cluster: onPool({ reclaim: "Retain" }),
    warning: GROUP,
    lost: {},
  },
});

quiet({
  "a finished pod on a node that stays holds it too": {
    plan: upgrade,
    cluster: onPool({}, inPhase("Succeeded", "workers-0", "other-0")),
  },
  "its volume is retained": { plan: [deleted(app)], cluster: clusterWith("Retain"), fates: { data: "deleted" } },
  "the plan is about another workload": {
    plan: [deployment({ name: "other", mounts: [] })],
    cluster: clusterWith("Delete"),
  },
});
