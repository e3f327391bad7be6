import type { PlanOutcome } from "../../report/outcome";
import { compareSeverity } from "../../rules/severity";

export const FAIL_ON = ["error", "warning", "never"] as const;
export type FailOn = (typeof FAIL_ON)[number];

export function exitCodeOf(plans: readonly PlanOutcome[], failOn: FailOn): 0 | 1 {
  const fails = ({ report }: PlanOutcome): boolean =>
    // An errored plan lacks resources, so no setting can make it a pass.
    report.plan === "errored" ||
    (failOn !== "never" && report.findings.some(({ severity }) => compareSeverity(severity, failOn) <= 0));
  return plans.some(fails) ? 1 : 0;
}
