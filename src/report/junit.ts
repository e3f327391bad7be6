import junit, { type TestCase, type TestSuite } from "junit-report-builder";
import type { Finding } from "../rules/finding";
import { plainLines } from "./diagnostic";
import { spellOut, terminalText } from "./escape";
import type { Outcome, PlanOutcome } from "./outcome";
import { notCheckedSentence, PLAN_CAVEATS, planName, summarySentence, suppressionSentence } from "./wording";

/** One suite for each plan. XML cannot hold control characters even as entities, so all text is terminal text. */
export function renderJunit({ plans, unusedSuppressions }: Outcome): string {
  const builder = junit.newBuilder().name("pvc-preflight");
  for (const plan of plans) addPlan(builder.testSuite().name(terminalText(planName(plan))), plan);
  if (unusedSuppressions.length) {
    const suite = builder.testSuite().name("unused suppressions");
    for (const sentence of unusedSuppressions) addCase(suite, "unused-suppression", sentence).skipped();
  }
  return `${builder.build()}\n`;
}

function addPlan(suite: TestSuite, plan: PlanOutcome): void {
  const { report } = plan;
  // A clean plan still has this case: many CI servers fail a report that holds no test.
  const overall = addCase(suite, "plan", planName(plan)).standardOutput(summarySentence(plan));
  if (report.plan === "errored") overall.error(`errored plan: ${PLAN_CAVEATS.errored}`);

  for (const finding of report.findings) {
    const testCase = addFinding(suite, finding);
    const body = cdata(plainLines({ first: finding, repeats: [] }).join("\n"));
    if (finding.severity === "note") testCase.standardOutput(body);
    else testCase.failure(terminalText(finding.message), finding.severity).stacktrace(body);
  }
  for (const entry of plan.suppressed) {
    addFinding(suite, entry.finding)
      .skipped()
      .standardOutput(cdata(terminalText(suppressionSentence(entry))));
  }
  for (const entry of report.notChecked) addCase(suite, "not-checked", notCheckedSentence(entry, 2)).skipped();
}

function addFinding(suite: TestSuite, { rule, address, attribute, location }: Finding): TestCase {
  const testCase = addCase(suite, rule, [address || "plan", attribute].filter(Boolean).join(" "));
  return location ? testCase.file(terminalText(location.file)) : testCase;
}

function addCase(suite: TestSuite, kind: string, name: string): TestCase {
  return suite
    .testCase()
    .className(terminalText(`pvc-preflight.${kind}`))
    .name(terminalText(name));
}

/** The builder guards only the first `]]>` of a text; a second would end the CDATA section. */
function cdata(text: string): string {
  return text.replace(/(?<=\]\])>/g, spellOut);
}
