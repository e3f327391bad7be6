import { aws, claim, CLAIM, dependent, flagged, live, quiet, RWX, storageClass, volume, VOLUME } from "../support";

const cluster = aws(storageClass({ name: "standard", isDefault: true, immediate: true }));

quiet({
  "the volume has its own claim": {
    plan: [volume({ class: "nfs" }), claim({ name: "shared", class: "nfs" }), claim()],
    cluster,
    volumes: { shared: "disk", data: null },
  },
  "the volume is reserved for a claim managed elsewhere": {
    plan: [volume({ reservedFor: "other" }), claim()],
    cluster,
  },
  "the volume is of another class, size and mode": {
    plan: [volume({ class: "nfs", size: "1Ti", modes: [RWX] }), claim({ class: "instant" })],
    cluster,
  },
  "a spare volume in the cluster": { plan: [claim()], cluster: [cluster, live(volume(), "Available")] },
  "the claim waits for its volume": {
    plan: [volume({ class: "instant" }), dependent(claim({ class: "instant" }), VOLUME)],
    cluster,
    volumes: { data: "disk" },
  },
});

flagged("static-volume-bypassed", {
  "both leave the class out": {
    plan: [volume(), dependent(claim(), VOLUME)],
    cluster,
    warning: CLAIM,
    claims: { data: "binds" },
  },
  "the reserved volume is too small": {
    plan: [
      volume({ class: "instant", size: "1Gi", reservedFor: "data" }),
      dependent(claim({ class: "instant" }), VOLUME),
    ],
    cluster,
    warning: CLAIM,
  },
});
