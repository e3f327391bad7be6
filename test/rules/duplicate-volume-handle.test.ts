import { aws, csi, deleted, EFS, flagged, live, quiet, unknown, volume, VOLUME } from "../support";

const SMB = "smb.csi.k8s.io";
const two = (first, second) => ({
  plan: [volume({ name: "first", source: first }), volume({ source: second })],
});

quiet({
  "two handles": two(csi(SMB, "a", { source: "//a" }), csi(SMB, "b", { source: "//b" })),
  "two drivers": two(csi(SMB, "a", { source: "//a" }), csi("nfs.csi.k8s.io", "a", { share: "/b" })),
  "one file system, shared on purpose": two(csi(EFS, "fs-1"), csi(EFS, "fs-1")),
  "handles that are unknown": two(csi(SMB, unknown(), { source: "//a" }), csi(SMB, unknown(), { source: "//b" })),
  "the other volume is deleted": {
    plan: [
      deleted(volume({ name: "first", source: csi(SMB, "a", { source: "//a" }) })),
      volume({ source: csi(SMB, "a", { source: "//b" }) }),
    ],
  },
});

flagged("duplicate-volume-handle", {
  "one handle for two shares": {
    ...two(csi(SMB, "a", { source: "//a" }), csi(SMB, "a", { source: "//b" })),
    warning: VOLUME,
  },
  "the other volume is in the cluster": {
    plan: [volume({ source: csi(EFS, "fs-1", { path: "/b" }) })],
    cluster: aws(live(volume({ name: "first", source: csi(EFS, "fs-1", { path: "/a" }) }), "Bound")),
    warning: VOLUME,
  },
});
