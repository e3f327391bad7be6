import { expect, it } from "vitest";
import { flagged, reportOf, aws, bound, claim, quiet, running, statefulSet } from "../support";

const set = statefulSet({ replicas: 1, template: { class: "gp3" } });
const [pod] = running(set, "a1");
const labels = { ...pod.metadata.labels, "statefulset.kubernetes.io/pod-name": "db-0" };
const overOrphan = (metadata?, spec?) => ({
  plan: [set],
  cluster: aws(bound(claim({ name: "data-db-0", class: "gp3" })), {
    ...pod,
    metadata: { ...pod.metadata, ownerReferences: [], labels, ...metadata },
    spec: { ...pod.spec, ...spec },
  }),
});
const UNDECIDED = { apply: "unknown", workloads: { db: "unknown" }, unchecked: "orphaned pods" };

quiet({
  "a new StatefulSet adopts an orphan that is like its own pods": overOrphan(),
  "it may not adopt one with other labels": {
    ...overOrphan({ labels: { "statefulset.kubernetes.io/pod-name": "db-0" } }),
    ...UNDECIDED,
  },
  "it cannot give one a claim": { ...overOrphan({}, { volumes: [] }), ...UNDECIDED },
});

const withSecondOrphan = (whenScaled, labels = {}) => ({
  plan: [statefulSet({ replicas: 1, template: { class: "gp3" }, retention: { whenDeleted: "Retain", whenScaled } })],
  cluster: aws(
    running(set, "a1", "a1").map(({ metadata, ...rest }) => [
      bound(claim({ name: `data-${metadata.name}`, class: "gp3" })),
      {
        ...rest,
        metadata: {
          ...metadata,
          ownerReferences: [],
          labels: { ...metadata.labels, "statefulset.kubernetes.io/pod-name": metadata.name, ...labels },
        },
      },
    ]),
  ),
});

flagged("data-loss", {
  "a new StatefulSet scales an orphan away, and its claim with it": {
    ...withSecondOrphan("Delete"),
    warning: "kubernetes_stateful_set_v1.db",
    lost: { "data-db-1": "certain" },
  },
});

it.each([
  ["retains claims", withSecondOrphan("Retain")],
  ["does not select the orphan", withSecondOrphan("Delete", { app: "other" })],
])("loses nothing if it %s", (_, scenario) => expect(reportOf(scenario).dataLoss).toEqual([]));
