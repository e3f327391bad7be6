import { aws, flagged, helm, quiet, SET, statefulSet, unawaited } from "../support";

const set = (updates) => statefulSet({ updates, template: { class: "gp3" } });
const cluster = aws();

quiet({
  "rolling updates": { plan: [set("RollingUpdate")], cluster, apply: "succeeds" },
  "Terraform does not wait": { plan: [unawaited(set("OnDelete"))], cluster, apply: "succeeds" },
  "Helm can wait for it": { plan: [helm([set("OnDelete")])], cluster, apply: "succeeds" },
});

flagged("on-delete-wait-fails", {
  "Terraform waits": {
    plan: [set("OnDelete")],
    cluster,
    error: SET,
    apply: "fails",
    says: ["wait_for_rollout = false"],
  },
});
