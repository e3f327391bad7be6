import { aws, bound, claim, deleted, flagged, kubectl, manifest, quiet, updated } from "../support";

const custom = (kind, spec) => ({
  apiVersion: "operator.victoriametrics.com/v1beta1",
  kind,
  metadata: { name: "db", namespace: "default" },
  spec,
});
const storage = { storageClassName: "gp3", resources: { requests: { storage: "5Gi" } } };
const single = (more?) => custom("VMSingle", { storage, ...more });
const ownedBy = (kind, name = "vmsingle-db") =>
  aws(bound(claim({ name, class: "gp3" }), {}, { ownerReferences: [{ kind, name: "db" }] }));
const cluster = ownedBy("VMSingle");
const [MANIFEST, KUBECTL] = ["kubernetes_manifest.db", "kubectl_manifest.db"];
const LEFT = { lost: {}, fates: { "vmsingle-db": "left-behind" } };

quiet({
  "the operator releases the claim": { plan: [deleted(manifest(single()))], cluster, ...LEFT },
  "as it does that of a VLogs": {
    plan: [deleted(manifest(custom("VLogs", { storage })))],
    cluster: ownedBy("VLogs", "vlogs-db"),
    lost: {},
  },
  "under its legacy name too": {
    plan: [deleted(manifest(single({ useLegacyNaming: true })))],
    cluster: ownedBy("VMSingle", "db"),
    lost: {},
    fates: { db: "left-behind" },
  },
  "kubectl waits for a deletion in the background": {
    plan: [deleted(kubectl(single(), { wait: true, delete_cascade: "Background" }))],
    cluster,
    ...LEFT,
  },
});

flagged("data-loss", {
  "the resource asks for its claim to go": {
    plan: [deleted(manifest(single({ removePvcAfterDelete: true })))],
    cluster,
    error: MANIFEST,
    lost: { "vmsingle-db": "certain" },
  },
  "it owns a claim that the operator did not make": {
    plan: [deleted(manifest(single()))],
    cluster: ownedBy("VMSingle", "extra"),
    error: MANIFEST,
    lost: { extra: "certain" },
  },
  "the operator keeps claims of this kind, but releases none": {
    plan: [deleted(manifest(custom("VMAlertmanager", { storage: { volumeClaimTemplate: { spec: storage } } })))],
    cluster: ownedBy("VMAlertmanager", "vmalertmanager-db-db-vmalertmanager-db-0"),
    error: MANIFEST,
  },
  "a foreground deletion does not wait for the operator": {
    plan: [deleted(kubectl(single(), { wait: true }))],
    cluster,
    error: KUBECTL,
  },
  "nor does it without a snapshot": {
    plan: [deleted(kubectl(single(), { delete_cascade: "Foreground" }))],
    error: KUBECTL,
    says: ["foreground"],
  },
});

flagged("data-fate-unknown", {
  "a change to the legacy names starts on a new claim": {
    plan: [updated(manifest(single()), manifest(single({ useLegacyNaming: true })))],
    cluster,
    warning: MANIFEST,
    says: ["`vmsingle-db` gets another name"],
  },
});
