import {
  aws,
  bound,
  claim,
  CLAIM,
  dependent,
  flagged,
  kept,
  limitRange,
  quiet,
  SET,
  statefulSet,
  updated,
} from "../support";

const data = claim({ class: "instant" });
const within = (bounds) => ({ plan: [data], cluster: aws(limitRange(bounds)) });

quiet({
  "the bounds are inclusive": { ...within({ min: "5Gi", max: "5120Mi" }), apply: "succeeds" },
  "another namespace": within({ max: "1Gi", namespace: "shop" }),
  "a limit on containers": within({ max: "1Gi", type: "Container" }),
  "a new range refuses nothing that exists": {
    plan: [kept(data), limitRange({ max: "1Gi" })],
    cluster: aws(bound(data)),
  },
});

flagged("limit-range-violated", {
  "too small": {
    ...within({ min: "6Gi" }),
    error: CLAIM,
    apply: "fails",
    says: ["minimum storage usage per PersistentVolumeClaim is 6Gi, but request is 5Gi"],
  },
  "5Gi is over 5G": { ...within({ max: "5G" }), error: CLAIM, apply: "fails" },
  growing: {
    plan: [updated(data, claim({ class: "instant", size: "9Gi" }))],
    cluster: aws(limitRange({ max: "8Gi" }), bound(data)),
    error: CLAIM,
  },
  "a range in the plan": {
    plan: [limitRange({ max: "1Gi" }), dependent(data, "kubernetes_limit_range_v1.sizes")],
    error: CLAIM,
  },
  "a StatefulSet's template": {
    plan: [statefulSet({ template: { class: "gp3" } })],
    cluster: aws(limitRange({ max: "1Gi" })),
    error: SET,
    apply: "hangs",
  },
});
