import { aws, claim, CLAIM, flagged, placed, pod, quiet, times, typed, unawaited } from "../support";

const pairs = (count, className = "gp3", wrap = typed) =>
  times(count, (index) => [
    placed(wrap(claim({ name: `data-${index}`, class: className })), { name: "data", index }),
    placed(pod({ name: `app-${index}`, mounts: [`data-${index}`] }), { name: "app", index }),
  ]);

quiet({
  "nine waiting claims leave a slot": { plan: pairs(9), cluster: aws(), apply: "succeeds" },
  "the claims are not awaited": { plan: pairs(25, "gp3", unawaited), cluster: aws(), apply: "succeeds" },
  "the claims bind at once": { plan: pairs(25, "instant"), cluster: aws(), apply: "succeeds" },
});

flagged("waits-fill-parallelism", {
  "ten waiting claims": {
    plan: pairs(10),
    cluster: aws(),
    warning: `${CLAIM}[0]`,
    apply: "at-risk",
    says: ["wait_until_bound = false"],
  },
});
