import type { Finding } from "../rules/finding";
import { withoutKeys } from "../model/address";
import type { ClaimReport, ClaimVerdict, DataLossReport } from "./report";

/** One mistake in one resource block, which `count` or `for_each` may repeat. */
export interface FindingGroup {
  readonly first: Finding;
  readonly repeats: readonly Finding[];
}

/** The head of a list, and how long its tail is. */
interface Excerpt<T> {
  readonly shown: readonly T[];
  readonly omitted: number;
}

/** The most troubling first. */
const CLAIM_VERDICTS: readonly ClaimVerdict[] = ["stuck", "at-risk", "unknown", "waits", "binds"];

/** Never leaves out a single item: saying so would take as much room as showing it. */
export function excerpt<T>(items: readonly T[], limit: number): Excerpt<T> {
  if (items.length <= limit + 1) return { shown: items, omitted: 0 };
  return { shown: items.slice(0, limit), omitted: items.length - limit };
}

export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const groups: FindingGroup[] = [];
  const repeatsByBlock = new Map<string, Finding[]>();
  for (const finding of findings) {
    const block = withoutKeys(finding.address);
    const key = `${finding.rule} ${finding.severity} ${finding.attribute ?? ""} ${block}`;
    const earlier = repeatsByBlock.get(key);
    if (earlier) {
      earlier.push(finding);
      continue;
    }
    const repeats: Finding[] = [];
    groups.push({ first: finding, repeats });
    // Without instances, a second finding is a second mistake: another claim of one chart, say.
    if (block !== finding.address) repeatsByBlock.set(key, repeats);
  }
  return groups;
}

/** Keeps their order. Each rule's first group is chosen before any rule's second, so one rule cannot bury the rest. */
export function chooseGroups(
  groups: readonly FindingGroup[],
  limit: number,
): { shown: FindingGroup[]; omitted: Finding[] } {
  const firstOfRule = new Map<string, FindingGroup>();
  for (const group of groups) if (!firstOfRule.has(group.first.rule)) firstOfRule.set(group.first.rule, group);
  const chosen = new Set([...firstOfRule.values()].slice(0, limit));
  for (const group of groups) if (chosen.size < limit) chosen.add(group);
  return {
    shown: groups.filter((group) => chosen.has(group)),
    omitted: groups.flatMap((group) => (chosen.has(group) ? [] : [group.first, ...group.repeats])),
  };
}

export function troubledFirst(claims: readonly ClaimReport[]): ClaimReport[] {
  return CLAIM_VERDICTS.flatMap((verdict) => claims.filter((claim) => claim.verdict === verdict));
}

export function gravestFirst(losses: readonly DataLossReport[]): DataLossReport[] {
  const rank = ({ accepted, certain }: DataLossReport): number => (accepted ? 2 : certain ? 0 : 1);
  return losses.toSorted((a, b) => rank(a) - rank(b));
}

/** How many items have each key, in the order in which the keys first appear. */
export function tally<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, number> {
  const counts = new Map<K, number>();
  for (const item of items) {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}
