import {
  aws,
  bound,
  claim,
  CLAIM,
  flagged,
  imported,
  kept,
  live,
  nameOf,
  quiet,
  replaced,
  volume,
  VOLUME,
} from "../support";

const data = claim({ class: "manual", volume: "disk" });
const disk = volume({ class: "manual" });
const [, held] = bound(data, { reclaim: "Retain", source: undefined, on: undefined, annotations: undefined });

quiet({
  "the reservation has no UID": {
    plan: [data],
    cluster: aws(live(volume({ class: "manual", reservedFor: "data" }), "Available")),
    volumes: { data: "disk" },
  },
  "the volume is replaced along with its claim": {
    plan: [replaced(disk), replaced(data, claim({ class: "manual", volume: nameOf(VOLUME) }), { recorded: [VOLUME] })],
    cluster: aws(bound(data)[0], held),
    apply: "succeeds",
    volumes: { data: "disk" },
  },
  "a new claim does not ask for the released volume": {
    plan: [claim({ class: "instant" })],
    cluster: aws(live(held, "Released")),
    claims: { data: "binds" },
  },
  "a pre-bound volume's claim is imported": {
    plan: [imported(data), imported(disk)],
    cluster: aws(bound(data)[0], held),
    volumes: { data: "disk" },
  },
});

flagged("volume-released", {
  "the volume is Released": {
    plan: [data],
    cluster: aws(live(held, "Released")),
    error: CLAIM,
    apply: "hangs",
    says: ["claimRef"],
  },
  "the claim is replaced over it": {
    plan: [kept(disk), replaced(data)],
    cluster: aws(bound(data)[0], held),
    error: CLAIM,
    lost: {},
  },
  "the claim is replaced over it, from the plan alone": { plan: [kept(disk), replaced(data)], error: CLAIM },
});
