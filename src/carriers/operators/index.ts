// An operator carries claims too: what it does in turn, when one of its resources changes.
import type { Operator } from "../../catalog/operator";
import { OPERATORS } from "../../catalog/operators";
import { groupOf } from "../../kinds";
import { Operated } from "../../kinds/raw";
import { isCustomGroup } from "../../model/objects";
import { alters, removes } from "../../model/resource";
import type { Workload } from "../../model/workload";
import { distinct, getOrMake, groupBy, NONE } from "../../util/collections";
import { asText, dig } from "../../util/json";
import type { Live, RawChange, Reading } from "../carrier";
import { namespaceOf } from "../namespace";
import { fingerprint, holds, rootOf, Unreadable } from "./fields";
import { type OperatedSet, type OperatedSets, setsOf } from "./sets";
import { reportUndescribed, reportUnknownFate } from "./undescribed";

const COLLECTED_FIRST =
  "the foreground deletion that `wait` or `delete_cascade` asks for takes the claims before the operator can release them";

export function operatorOf(json: unknown, own: readonly Operator[]): Operator | undefined {
  const group = groupOf(asText(dig(json, "apiVersion")) ?? "");
  const describes = (operator: Operator): boolean => operator.group === group && operator.kind === dig(json, "kind");
  return own.find(describes) ?? OPERATORS.find(describes);
}

/** Undefined if it is not known. */
export function operatedChanges(change: RawChange, reading: Reading, live: Live): readonly RawChange[] | undefined {
  const { before, after } = change;
  if (!isCustomGroup(groupOf(asText(dig(after ?? before, "apiVersion")) ?? ""))) return NONE;
  const operator = operatorOf(after ?? before, reading.operators);
  const areClaimsListed = live.closed.has("PersistentVolumeClaim");
  if (!operator) return void reportUndescribed(change, reading, areClaimsListed);
  const liveClaims = (): readonly string[] => claimNamesIn(live, namespaceOf(change));
  const former = asDeletedBy(change, operator);
  try {
    return changesOfSets(
      change,
      reading,
      former,
      setsOf(before, former, liveClaims),
      setsOf(after, operator, liveClaims),
    );
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return void reportUndescribed(change, reading, areClaimsListed, error.message);
  }
}

/** A foreground deletion does not wait for the finalizer that would release the claims. */
function asDeletedBy({ action, before, delivery }: RawChange, operator: Operator): Operator {
  const isRace = operator.releasesClaims && delivery.deletesInForeground && removes(action);
  if (!isRace || holds(operator.deletesClaims, rootOf(before))) return operator;
  return { ...operator, deletesClaims: true, assumption: COLLECTED_FIRST };
}

function changesOfSets(
  change: RawChange,
  reading: Reading,
  operator: Operator,
  old: OperatedSets,
  fresh: OperatedSets,
): RawChange[] {
  const { origin, action } = change;
  const hasReplicasLeft = action === "update" && [...fresh.values()].some((set) => set && set.spec.replicas !== 0);
  const delivery = {
    ...change.delivery,
    onExisting: "patches",
    sendsAll: false,
    comparesSizes: false,
    rollsOut: false,
    movesDataFirst: operator.movesDataFirst && hasReplicasLeft,
  } as const;
  return distinct([...old.keys(), ...fresh.keys()]).flatMap((name): RawChange | readonly never[] => {
    const [from, to] = [old.get(name) ?? undefined, fresh.get(name) ?? undefined];
    if (from && action === "update") {
      if (fresh.get(name) === null) {
        const isRenamed = [...fresh].some(([other, set]) => set && old.get(other) === null);
        const reason = isRenamed
          ? `\`${name}\` gets another name, and so starts on new claims`
          : `another resource is to describe \`${name}\`, and its claims stay only if that one keeps their names`;
        reportUnknownFate(change, reading, reason);
        return NONE;
      }
      if (operator.deletesStatefulSets && !to)
        return { origin, action: "delete", before: deleted(from, "set-removed"), delivery };
      if (operator.deletesStatefulSets && to && losesClaimsToNewTemplates(from, to))
        return { origin, action: "replace", before: deleted(from, "template-changed"), after: to, delivery };
      if (!to)
        return { origin, action, before: from, after: { ...from, spec: { ...from.spec, replicas: 0 } }, delivery };
      if (operator.replicasAreCopies && keepsSomeReplicas(from, to))
        return { origin, action, before: from, after: to, delivery: { ...delivery, movesDataFirst: true } };
    }
    if (!from && !to) return NONE;
    const own = from && to ? action : from ? (alters(action) ? "delete" : action) : alters(action) ? "create" : action;
    const assumptionBefore = delivery.assumptionBefore ?? (removes(own) ? operator.assumption : undefined);
    return { origin, action: own, before: from, after: to, delivery: { ...delivery, assumptionBefore } };
  });
}

function keepsSomeReplicas(from: OperatedSet, to: OperatedSet): boolean {
  const left = Number(to.spec.replicas);
  return left > 0 && left < Number(from.spec.replicas);
}

/** Where the claims stay, the new StatefulSet finds them again, and nothing but the pods is replaced. */
function losesClaimsToNewTemplates(from: OperatedSet, to: OperatedSet): boolean {
  const [old, fresh] = [from, to].map(({ spec }) => fingerprint(spec.volumeClaimTemplates));
  return old !== fresh && from.operated.claims.some(({ deleted }) => deleted.withSet);
}

function deleted(set: OperatedSet, deletedFor: NonNullable<Workload["operated"]>["deletedFor"]): OperatedSet {
  const { workload, podPath, claims } = set.operated;
  return { ...set, operated: new Operated({ ...workload, deletedFor }, podPath, claims) };
}

const claimsByNamespace = new WeakMap<Live, ReadonlyMap<unknown, readonly unknown[]>>();

function claimNamesIn(live: Live, namespace: string): string[] {
  const claims = getOrMake(claimsByNamespace, live, () =>
    groupBy(
      live.objects.filter((json) => dig(json, "kind") === "PersistentVolumeClaim"),
      (json) => dig(json, "metadata", "namespace"),
    ),
  );
  return (claims.get(namespace) ?? NONE).map((json) => String(dig(json, "metadata", "name")));
}
