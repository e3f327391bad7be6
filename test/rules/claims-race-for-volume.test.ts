import { aws, claim, CLAIM, dependent, flagged, quiet, RWO, RWX, times, volume } from "../support";

const disk = (name, size, rest?) => volume({ name, size, class: "manual", ...rest });
const wants = (name, size, rest?) => claim({ name, size, class: "manual", ...rest });
const after = (object, ...volumes) =>
  dependent(object, ...volumes.map((name) => `kubernetes_persistent_volume_v1.${name}`));
const cluster = aws();

quiet({
  "equal volumes for equal claims": {
    plan: [disk("x", "5Gi"), disk("y", "5Gi"), wants("a", "5Gi"), wants("b", "5Gi")],
    cluster,
    claims: { a: "binds", b: "binds" },
    volumes: { a: null, b: null },
  },
  "the smallest volume wins": {
    plan: [disk("x", "1Gi"), disk("y", "9Gi"), after(wants("a", "1Gi"), "x", "y"), after(wants("b", "9Gi"), "x", "y")],
    cluster,
    volumes: { a: "x", b: "y" },
  },
  "fewer access modes win over a smaller size": {
    plan: [disk("x", "5Gi", { modes: [RWO, RWX] }), disk("y", "9Gi"), after(wants("a", "1Gi"), "x", "y")],
    cluster,
    volumes: { a: "y" },
  },
  "each claim names its volume": {
    plan: times(30, (n) => [disk(`v${n}`, "5Gi"), wants(`c${n}`, "5Gi", { volume: `v${n}` })]),
    cluster,
    apply: "succeeds",
    volumes: { c0: "v0", c29: "v29" },
  },
  "selectors keep them apart": {
    plan: ["a", "b"].map((use) => [disk(use, "5Gi", { labels: { use } }), wants(use, "1Gi", { selector: { use } })]),
    cluster,
    volumes: { a: "a", b: "b" },
  },
});

flagged("claims-race-for-volume", {
  "volume_name reserves nothing": {
    plan: [
      disk("x", "5Gi"),
      disk("y", "5Gi"),
      after(wants("data", "5Gi", { volume: "x" }), "x", "y"),
      after(wants("b", "5Gi"), "x", "y"),
    ],
    cluster,
    warning: CLAIM,
    apply: "at-risk",
    claims: { data: "at-risk" },
  },
  "a small claim may take the large volume before the small one exists": {
    plan: [disk("x", "1Gi"), disk("y", "9Gi"), wants("a", "1Gi"), wants("data", "9Gi")],
    cluster,
    warning: CLAIM,
    claims: { a: "binds", data: "at-risk" },
  },
});
