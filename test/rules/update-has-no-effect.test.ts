import {
  aws,
  bound,
  claim,
  CLASS,
  flagged,
  quiet,
  replaced,
  running,
  SET,
  statefulSet,
  storageClass,
  updated,
  volume,
} from "../support";

const set = (template, rest?) => statefulSet({ template: { class: "gp3", ...template }, ...rest });
const cluster = aws(bound(claim({ name: "data-db-0", class: "gp3" })), running(set(), "a1"));

quiet({
  "a new image": { plan: [updated(set(), set({}, { image: "app:2" }))], cluster },
  "a respelled size": { plan: [updated(set(), set({ size: "5120Mi" }))], cluster },
  "a class starts to expand": { plan: [updated(storageClass({ expands: false }), storageClass())] },
  "a volume's reclaim policy": { plan: [updated(volume({ reclaim: "Delete" }), volume())] },
});

flagged("update-has-no-effect", {
  "a larger template": {
    plan: [updated(set(), set({ size: "9Gi" }))],
    cluster,
    warning: SET,
    apply: "succeeds",
    says: ["9Gi"],
  },
  "a smaller template": { plan: [updated(set(), set({ size: "1Gi" }))], warning: SET, lost: {} },
  "a class's reclaim policy": {
    plan: [updated(storageClass(), storageClass({ reclaim: "Retain" }))],
    warning: CLASS,
    attribute: "reclaim_policy",
  },
  "a replaced set reuses its claims": {
    plan: [replaced(set(), set({ class: "instant" }))],
    cluster,
    warning: SET,
    lost: {},
  },
});
