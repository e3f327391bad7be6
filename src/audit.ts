// `audit`: the model, rules and suppressions of `analyze`, entered from a cluster alone.
import type { Analysis } from "./analyze";
import { withHelp } from "./fix/print/help";
import { inKubectlTerms } from "./fix/print/in-kubectl";
import { keyOf, keyWithKind, shown } from "./model/objects";
import { attributeName } from "./model/paths";
import { liveResource } from "./model/standing";
import { show } from "./model/unknown";
import type { AnalyzeOptions } from "./options";
import { examineCluster } from "./predict/audit";
import { AT_RESTART } from "./predict/audit/restarts";
import { type Question, scopeOf } from "./predict/audit/scope";
import { type Settled, withoutSettledNamespaces } from "./predict/audit/settled-namespaces";
import { chosenNodes, examineWithout, type NodeChoice } from "./predict/audit/without";
import { liveWorkloads, podPathOf } from "./predict/audit/workloads";
import { Cluster } from "./predict/cluster/cluster";
import type { ObjectRef, Problem } from "./predict/problem";
import type { Shortcut } from "./predict/shortcuts";
import type { Snapshot } from "./read/snapshot";
import { readStandingCluster } from "./read/standing";
import { withAlternativesJoined } from "./report/alternatives";
import { assemble } from "./report/assemble";
import { leftOversOf, withSettled } from "./report/audit";
import type { Report } from "./report/report";
import type { Finding } from "./rules/finding";
import { type Diagnostic, diagnosticsOf } from "./rules/findings";
import { withRunbooks } from "./runbook";
import { runbooksOfAudit } from "./runbook/of-audit";
import { Situation } from "./runbook/situation";
import { Suppressions } from "./suppress";
import type { Locate } from "./terraform/locate";
import { NONE, once } from "./util/collections";
import { Secrets } from "./util/secrets";

export interface AuditOptions extends AnalyzeOptions, Question {
  /** Asks what would happen without the nodes that match any of these, in place of what is wrong now. */
  readonly without?: readonly NodeChoice[];
  /** In milliseconds since 1970. By default, the latest time in the snapshot. */
  readonly now?: number;
  /** @internal */
  readonly switchedOff?: readonly Shortcut[];
}

/** The report alone, with no suppression. */
export function audit(cluster: unknown, options: AuditOptions = {}): Report {
  return runAudit({ ...options, cluster }, new Suppressions()).report;
}

export function runAudit(options: AuditOptions, suppressions: Suppressions, file = "-"): Analysis {
  let settled: Settled | undefined;
  const { plan, terraform, snapshot, standing } = readStandingCluster(options.cluster, options.now, (read) => {
    settled = maySetAside(options, read) ? withoutSettledNamespaces(read.objects) : undefined;
    return settled?.rest ?? read.objects;
  });
  const cluster = new Cluster(standing.world, options, options.switchedOff ?? NONE);
  const workloads = liveWorkloads(cluster);
  const scope = scopeOf(cluster, [...workloads.values()], options);
  const nodes = options.without && chosenNodes(cluster, options.without);
  const examined = nodes
    ? examineWithout(cluster, [...workloads.values()], nodes)
    : examineCluster(cluster, standing, workloads);

  const raised = diagnosticsOf(examined.problems.map(withAddresses), { locate, valueFinders: new Map() }, options);
  const sorted = suppressions.apply(inKubectlTerms(withHelp(raised.map(withItsTime))), {
    file,
    source: undefined,
    mask: String,
  });
  const isAsked = (kind: string, name: Omit<ObjectRef, "kind">): boolean =>
    !scope || scope.has(keyWithKind(kind, name));
  const isClaimAsked = ({ pvc }: { pvc: Omit<ObjectRef, "kind"> }): boolean => isAsked("PersistentVolumeClaim", pvc);
  const isAbout = ({ finding }: { finding: Finding }): boolean =>
    !scope || finding.affects.some((ref) => isAsked(ref.kind, ref));
  const open = sorted.open.filter(isAbout);
  const situation = once(() => new Situation(standing.world, snapshot, terraform, options));
  const found = runbooksOfAudit(situation, open, snapshot.context ?? options.runbook?.context, options);
  const { runbooks, refusals } = found;
  const prediction = {
    apply: "unknown",
    claims: examined.claims.filter(isClaimAsked),
    workloads: NONE,
    fates: examined.fates.filter(isClaimAsked),
    losses: examined.losses.filter(({ ref }) => isAsked(ref.kind, ref)),
    problems: NONE,
    notChecked: examined.notChecked.filter(
      ({ address }) => !scope || !address || (scope as ReadonlySet<string>).has(address),
    ),
  } as const;
  const report: Report = {
    ...assemble(
      plan,
      [prediction],
      withRunbooks(
        open.map(({ finding }) => finding),
        open,
        found,
      ),
      options,
    ),
    ...(runbooks.length > 0 && { runbooks }),
    workloads: examined.workloads.flatMap(({ workload: { key, ref }, verdict }) =>
      isAsked(ref.kind, ref) ? { kind: ref.kind, ...shown(ref), address: key, verdict } : NONE,
    ),
    audit: { without: nodes?.map(({ name }) => show(name)), leftOver: leftOversOf(open.map(({ problem }) => problem)) },
  };
  const said = withAlternativesJoined({
    report: withSettled(report, settled),
    suppressed: sorted.suppressed.filter(isAbout),
  });
  // Only an event's text can hold a secret, and it was masked when it was read.
  return { ...said, runbooks, runbookRefusals: refusals, secrets: new Secrets() };
}

/** A question can be about any object, and a claim is not known to be unused unless all pods are listed. */
function maySetAside({ namespace, object, without, switchedOff }: AuditOptions, { closed }: Snapshot): boolean {
  return !(namespace ?? object ?? without) && closed.has("Pod") && !switchedOff?.includes("settled-namespaces");
}

/** A finding stands at the object to change, or else at the first that it takes down. */
function withAddresses(problem: Problem): Problem {
  const affected = new Map(problem.affected.map((ref) => [`${ref.kind} ${keyOf(ref)}`, ref]));
  return {
    ...problem,
    hasNoPlan: true,
    affected: Array.from(affected.values(), (ref) => ({
      ...ref,
      resource: ref.resource ?? liveResource(ref.kind, ref),
    })),
  };
}

/** A live pod has its volumes at `spec.volumes`, and its workload has them further down. */
const locate: Locate = ({ type }, path) => {
  const isOfPod = path[0] === "spec" && path[1] === "volumes";
  return {
    attribute: attributeName(isOfPod ? [...(podPathOf(type) ?? ["spec"]), ...path.slice(1)] : path) || undefined,
  };
};

/** The rules speak of a pod that is about to start. One that runs has the same fault, but not yet. */
function withItsTime(diagnostic: Diagnostic): Diagnostic {
  const { problem, finding } = diagnostic;
  if (!problem.doubts.includes(AT_RESTART)) return diagnostic;
  return {
    ...diagnostic,
    finding: {
      ...finding,
      severity: finding.severity === "error" ? "warning" : finding.severity,
      message: `after a restart, ${finding.message}`,
      notes: ["its pod runs on for now: Kubernetes checks this only when a pod starts", ...finding.notes],
    },
  };
}
