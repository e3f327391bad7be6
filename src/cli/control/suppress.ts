import type { PlanOutcome, SuppressedFinding } from "../../report/outcome";
import type { Report } from "../../report/report";
import type { Finding } from "../../rules/finding";

/** Says why a finding is suppressed, if it is. It remembers which of its entries were used. */
export type Suppressor = (finding: Finding) => Omit<SuppressedFinding, "finding"> | undefined;

/** Moves each finding that a suppressor claims out of the report. The first to claim it gets the credit. */
export function suppress(file: string, report: Report, suppressors: readonly Suppressor[]): PlanOutcome {
  const findings: Finding[] = [];
  const suppressed: SuppressedFinding[] = [];
  for (const finding of report.findings) {
    let claim: ReturnType<Suppressor>;
    for (const suppressor of suppressors) claim ??= suppressor(finding);
    if (claim) suppressed.push({ finding, ...claim });
    else findings.push(finding);
  }
  return { file, report: { ...report, findings }, suppressed };
}
