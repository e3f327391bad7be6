import type { Severity } from "./finding";

/** The gravest first. */
export const SEVERITIES = ["error", "warning", "note"] as const satisfies Severity[];

/** Negative when `a` is the graver. */
export function compareSeverity(a: Severity, b: Severity): number {
  return SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
}
