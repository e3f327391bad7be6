import type { PlanOutcome } from "../../report/outcome";
import type { Severity } from "../../rules/finding";

export const FAIL_ON = ["error", "warning", "never"] as const;
export type FailOn = (typeof FAIL_ON)[number];

/** The gravest first. */
export const SEVERITIES = ["error", "warning", "note"] as const satisfies Severity[];

/** Negative when `a` is the graver. */
export function compareSeverity(a: Severity, b: Severity): number {
  return SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
}

export function exitCodeOf(plans: readonly PlanOutcome[], failOn: FailOn): 0 | 1 {
  const fails = ({ report }: PlanOutcome): boolean =>
    // An errored plan lacks resources, so no setting can make it a pass.
    report.plan === "errored" ||
    (failOn !== "never" && report.findings.some(({ severity }) => compareSeverity(severity, failOn) <= 0));
  return plans.some(fails) ? 1 : 0;
}
