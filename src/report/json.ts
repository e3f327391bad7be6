import { printableJson } from "./escape";
import type { Outcome, PlanOutcome, SuppressedFinding } from "./outcome";
import type { Report } from "./report";

type SuppressedCounts = Record<SuppressedFinding["by"], number>;

/** Described by schema/report.schema.json. */
export function renderJson({ plans, unusedSuppressions }: Outcome): string {
  const [first] = plans;
  if (first && plans.length === 1) return printableJson({ ...planJson(first), unusedSuppressions });
  return printableJson({
    formatVersion: 1,
    plans: plans.map((plan) => ({ file: plan.file, ...planJson(plan) })),
    unusedSuppressions,
  });
}

function planJson(plan: PlanOutcome): Report & { suppressed: SuppressedCounts } {
  const suppressed: SuppressedCounts = { comment: 0, configuration: 0, baseline: 0 };
  for (const { by } of plan.suppressed) suppressed[by]++;
  return { ...plan.report, suppressed };
}
