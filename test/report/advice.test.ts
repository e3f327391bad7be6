import { flagged, helm, manifest, statefulSet, updated, volume } from "../support";

const set = (size) => helm([statefulSet({ template: { class: "gp3", size } })]);

// Advice to replace an object must not promise that the data stays where it may not.
flagged("update-refused", {
  "a volume's mode changes": {
    plan: [updated(manifest(volume({ volumeMode: "Filesystem" })), manifest(volume({ volumeMode: "Block" })))],
    error: "kubernetes_manifest.disk",
    says: ["replacing this one can delete its data"],
    neverOffers: ["stay as they are"],
  },
  "a claim template changes": {
    plan: [updated(set("5Gi"), set("9Gi"))],
    error: "helm_release.chart",
    says: ["unless a retention policy says `Delete`"],
  },
});
