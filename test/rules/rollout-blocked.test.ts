import {
  aws,
  bound,
  claim,
  csi,
  deployment,
  DEPLOYMENT,
  EFS,
  flagged,
  HOSTNAME,
  kept,
  quiet,
  running,
  RUNS,
  RWX,
  updated,
} from "../support";

const shared = claim({ class: "efs", modes: [RWX] });
const rollout = (options, ...nodes) => ({
  plan: [
    kept(shared),
    updated(...["app:1", "app:2"].map((image) => deployment({ ...options, image, replicas: nodes.length }))),
  ],
  cluster: aws(bound(shared, { source: csi(EFS, "fs-1"), on: undefined }), running(deployment(options), ...nodes)),
});
const apart = { apart: HOSTNAME };

quiet({
  "a node is spare": { ...rollout(apart, "a1", "a2"), ...RUNS },
  "an old pod may go first": { ...rollout({ ...apart, rolling: { maxUnavailable: "1" } }, "a1", "a2", "b1"), ...RUNS },
  Recreate: { ...rollout({ ...apart, recreate: true }, "a1", "a2", "b1"), ...RUNS },
});

flagged("rollout-blocked", {
  "anti-affinity fills every node": { ...rollout(apart, "a1", "a2", "b1"), error: DEPLOYMENT, apply: "hangs" },
  "a host port fills every node": { ...rollout({ hostPort: 80 }, "a1", "a2", "b1"), error: DEPLOYMENT },
});
