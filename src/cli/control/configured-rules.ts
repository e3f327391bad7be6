import type { Report } from "../../report/report";
import { compareSeverity } from "../../rules/severity";
import { addressMatcher } from "./address";
import type { Config } from "./config";
import type { Suppressor } from "./suppress";

/** What the configuration's `rules` and `ignore` do to findings. */
export class ConfiguredRules {
  private readonly ignores;

  constructor(private readonly config: Config) {
    this.ignores = config.ignore.map((entry) => ({
      ...entry,
      covers: addressMatcher(entry.address ?? "*"),
      used: false,
    }));
  }

  withSeverities(report: Report): Report {
    const findings = report.findings.map((finding) => {
      const severity = this.config.rules.get(finding.rule);
      return severity && severity !== "off" ? { ...finding, severity } : finding;
    });
    return { ...report, findings: findings.sort((a, b) => compareSeverity(a.severity, b.severity)) };
  }

  readonly suppressor: Suppressor = ({ rule, address }) => {
    const matching = this.ignores.filter((entry) => (entry.rule ?? rule) === rule && entry.covers(address));
    for (const entry of matching) entry.used = true;
    if (matching[0]) return { by: "configuration", reason: matching[0].reason || undefined };
    return this.config.rules.get(rule) === "off" ? { by: "configuration", reason: "the rule is off" } : undefined;
  };

  unused(): string[] {
    return this.ignores
      .filter(({ used }) => !used)
      .map(({ rule, address }) => {
        const finding = `${rule ? `\`${rule}\` ` : ""}finding${address ? ` at \`${address}\`` : ""}`;
        return `an ignore in ${this.config.file} matches no ${finding}`;
      });
  }
}
