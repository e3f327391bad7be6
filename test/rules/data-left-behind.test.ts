import { aws, bound, claim, CLAIM, deleted, flagged, quiet, replaced, running, SET, statefulSet } from "../support";

const set = (name, rest?) => statefulSet({ template: { name, class: "gp3" }, ...rest });
const setCluster = aws(bound(claim({ name: "data-db-0", class: "gp3" })), running(set("data"), "a1"));
const data = claim({ class: "instant" });
const retained = aws(bound(data, { reclaim: "Retain" }));

quiet({
  "a replaced set finds its claims again": {
    plan: [replaced(set("data"), set("data", { service: "other" }))],
    cluster: setCluster,
  },
  "a retained claim is deleted for good": { plan: [deleted(data)], cluster: retained },
});

flagged("data-left-behind", {
  "a renamed claim template": {
    plan: [replaced(set("data"), set("files"))],
    cluster: setCluster,
    warning: SET,
    lost: {},
    says: ["data-db-", "files-db-"],
  },
  "a renamed StatefulSet": {
    plan: [{ ...replaced(set("data"), set("data", { name: "pg" })), name: "db" }],
    cluster: setCluster,
    warning: SET,
    lost: {},
  },
  "a claim is replaced over a retained volume": { plan: [replaced(data)], cluster: retained, warning: CLAIM, lost: {} },
});
