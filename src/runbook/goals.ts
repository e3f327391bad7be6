// From a problem to what its author was trying to do.
import {
  annotatedRelease,
  type Claim,
  identityOf,
  type Key,
  keyOf,
  type KubeObject,
  type Volume,
} from "../model/objects";
import { creates, type Resource } from "../model/resource";
import { knownItems } from "../model/unknown";
import { firstOrdinalOf, templateClaimName, type Workload } from "../model/workload";
import type { Entry } from "../predict/cluster/inventory";
import type { ClaimFate } from "../predict/fates/fate";
import { successorFinder } from "../predict/fates/successors";
import { claimUsesOf } from "../predict/fates/users";
import {
  type Cause,
  type ClaimInstance,
  instanceOf,
  type ObjectRef,
  type Problem,
  type Removal,
} from "../predict/problem";
import { groupBy, NONE, once } from "../util/collections";
import type { Situation } from "./situation";

/** The data of `live` is to be in the claim `wanted`, which may have the same name. */
export interface ClaimGoal {
  readonly kind: "claim";
  readonly live: Claim;
  /** What the configuration said of it until now: its template, or else the claim itself. */
  readonly declared: Claim;
  readonly wanted: ClaimInstance;
  /** The pods are to run where its volume cannot be reached. */
  readonly isOutOfReach?: boolean;
}

export type Goal =
  | ClaimGoal
  /** A workload is to be made anew under its name. */
  | { readonly kind: "workload"; readonly wanted: Workload }
  /** A claim is to stay as it is, and pass into a release or out of one. */
  | { readonly kind: "ownership"; readonly entry: Entry<Claim>; readonly live: Claim }
  | { readonly kind: "released-volume"; readonly volume: Volume; readonly wanted: ClaimInstance }
  | { readonly kind: "failed-install"; readonly resource: Resource };

const CAUSES = new Set<Cause["kind"]>([
  "immutable",
  "ignored-update",
  "unsent-field",
  "cannot-grow",
  "data-loss",
  "volume-retained",
  "claims-left-behind",
  "already-exists",
  "volume-released",
  "out-of-reach",
  "release-name-in-use",
]);

/** Cheap, so that a plan without such a problem pays nothing for runbooks. */
export function mayHaveGoal({ cause, preexisting }: Problem): boolean {
  return CAUSES.has(cause.kind) && (!preexisting || cause.kind === "volume-released");
}

export class Goals {
  private readonly successorOfWorkload: ReturnType<typeof successorFinder>;

  constructor(
    private readonly situation: Situation,
    private readonly fates: readonly ClaimFate[],
  ) {
    this.successorOfWorkload = successorFinder(situation.cluster);
  }

  of(cause: Cause): Goal[] {
    switch (cause.kind) {
      case "immutable":
      case "ignored-update":
      case "unsent-field":
        return this.ofUpdate(cause.subject);
      case "cannot-grow":
        return cause.why === "not-expandable" || cause.why === "no-class" ? this.ofUpdate(cause.claim) : NONE;
      case "data-loss":
        return cause.accepted ? NONE : this.ofRemoval(cause.removal, cause.claims);
      case "volume-retained":
        return this.ofRemoval(cause.removal, cause.claims);
      case "claims-left-behind":
        return cause.parting.how === "goes-on" && !cause.isExpendable ? this.ofClaims(cause.claims) : NONE;
      case "already-exists":
        return cause.subject.kind === "PersistentVolumeClaim" ? (this.ofOwnership(keyOf(cause.subject)) ?? NONE) : NONE;
      case "volume-released": {
        const volume = this.situation.cluster.inventory.volumes.named(cause.volume.name)?.live;
        if (volume?.phase === "Released") return [{ kind: "released-volume", volume, wanted: cause.pvc }];
        const live = this.situation.liveClaims().find(({ volumeName }) => volumeName === cause.volume.name);
        return live?.phase === "Bound" ? [{ kind: "claim", live, declared: live, wanted: cause.pvc }] : NONE;
      }
      case "out-of-reach":
        if (!["volume-affinity", "volume-zone"].includes(cause.unschedulable.decisive)) return NONE;
        return cause.constraints.flatMap(({ pvc, by }) => {
          const live = by === "existing-volume" && this.situation.liveClaim(pvc);
          const wanted = pvc.maker ? pvc : this.plannedClaim(keyOf(pvc));
          return live && wanted ? { kind: "claim", live, declared: wanted.claim, wanted, isOutOfReach: true } : [];
        });
      case "release-name-in-use":
        return [{ kind: "failed-install", resource: cause.resource }];
      default:
        return NONE;
    }
  }

  /** A new claim gets an empty volume, while the one that a claim of its name once had lies Released. */
  ofReleasedNamesakes(): Extract<Goal, { kind: "released-volume" }>[] {
    const volumes = [...this.situation.cluster.inventory.volumes.values()].flatMap(({ live }) => live ?? []);
    const released = groupBy(
      volumes.filter(({ phase, reclaimPolicy }) => phase === "Released" && reclaimPolicy === "Retain"),
      ({ claimRef }) => typeof claimRef === "object" && keyOf(claimRef),
    );
    return this.fates.flatMap(({ pvc: wanted, fate }) => {
      const [volume, other] = released.get(keyOf(wanted)) ?? NONE;
      const isEmpty = fate === "created" && !wanted.claim.volumeName && !wanted.claim.hasDataSource;
      return volume && !other && isEmpty ? { kind: "released-volume", volume, wanted } : [];
    });
  }

  private ofUpdate(subject: KubeObject): Goal[] {
    if (subject.kind === "PersistentVolumeClaim" && subject.path.length === 0) {
      const live = this.situation.liveClaim(subject);
      return live?.phase === "Bound" ? [{ kind: "claim", live, declared: live, wanted: instanceOf(subject) }] : NONE;
    }
    const changes = (subject.resource && this.situation.changesByResource().get(subject.resource)) ?? NONE;
    return changes.flatMap(({ before, after, unsent }) => {
      const wanted = unsent?.intended ?? after;
      if (wanted?.kind !== "Workload" || before?.kind !== "Workload") return [];
      const isSubject = wanted === subject || wanted.claimTemplates.some((template) => template === subject);
      return isSubject ? this.ofWorkload(before, wanted) : [];
    });
  }

  private ofRemoval(removal: Removal, claims: readonly ObjectRef[]): Goal[] {
    switch (removal.how) {
      case "deleted":
      case "replaced":
      case "shrunk":
        // `-replace` of a claim asks for an empty one.
        return removal.change.resource.reason === "replace_by_request" ? NONE : this.ofClaims(claims);
      case "release":
        return this.ofClaims(claims);
      case "namespace":
      case "set-deleted":
        // Where only the address is new, a `moved` block is all it takes.
        return removal.successor ? NONE : this.ofClaims(claims);
      case "new-address":
        return claims.flatMap((claim) => this.ofOwnership(keyOf(claim)) ?? NONE);
      default:
        return NONE;
    }
  }

  private ofClaims(claims: readonly (ObjectRef | ClaimInstance)[]): Goal[] {
    const sets = new Set<Entry<Workload>>();
    const goals = claims.flatMap((name): Goal[] => {
      const key = keyOf(name);
      const live = this.situation.liveClaim(name);
      if (live?.phase !== "Bound") return [];
      const ownership = this.ofOwnership(key);
      if (ownership) return ownership;
      const user = this.situation.usersInState(live)[0];
      const next = user && this.successorOfWorkload(user);
      if (next?.claimTemplates.length && user?.current && this.situation.claimsOf(user.current).includes(live)) {
        sets.add(user);
        return [];
      }
      const wanted = this.fatesByClaim().get(key)?.successor ?? this.successorInRelease(live, user?.current, next);
      return wanted && !this.areBothMeant(live, wanted) ? [{ kind: "claim", live, declared: live, wanted }] : [];
    });
    return [...goals, ...[...sets].flatMap((set) => this.ofWorkload(set.current, this.successorOfWorkload(set)))];
  }

  /** A workload that turns from one claim to another, while both stay, is no rename. */
  private areBothMeant(live: Claim, wanted: ClaimInstance): boolean {
    if (this.fatesByClaim().get(keyOf(live))?.fate !== "left-behind") return false;
    const { writer } = this.situation.cluster.inventory.entryOf(live);
    return (writer !== undefined && writer.action !== "forget") || this.situation.liveClaim(wanted) !== undefined;
  }

  private ofWorkload(old: Workload | undefined, next: Workload | undefined): Goal[] {
    if (!old || !next || old.operated || next.operated) return NONE;
    if (next.apiKind !== "StatefulSet" && next.apiKind !== "Deployment") return NONE;
    // Of a typed resource, the plan's object lacks what the provider leaves out of an update.
    const wanted = this.situation.cluster.inventory.entryOf(next).writer?.unsent?.intended ?? next;
    const isRenamed = identityOf(old) !== identityOf(wanted);
    const claims = templatePairs(old, wanted).flatMap(([declared, claim]) =>
      this.situation.claimsMadeFrom(declared, old).map(({ claim: live, ordinal }): Goal => {
        const isSameStem = !isRenamed && declared.name === claim.name;
        const name = isSameStem
          ? live.name
          : templateClaimName(claim, wanted, ordinal - firstOrdinalOf(old) + firstOrdinalOf(wanted));
        return { kind: "claim", live, declared, wanted: { namespace: wanted.namespace, name, claim, maker: wanted } };
      }),
    );
    return isRenamed ? claims : [{ kind: "workload", wanted }, ...claims];
  }

  /** Undefined unless the claim keeps its name while a release gives it up, takes it over, or both. */
  private ofOwnership(key: Key): Goal[] | undefined {
    const entry = this.situation.cluster.inventory.claims.get(key);
    const { live, writer, remover } = entry ?? {};
    if (!entry || !live || (remover && remover.resource === writer?.resource)) return undefined;
    const isOfRelease = annotatedRelease(live).name !== undefined;
    const isTaken =
      writer && (remover || creates(writer.action)) && (isOfRelease || writer.resource.carrier === "helm");
    const isStillUsed =
      !writer && remover?.resource.carrier === "helm" && this.situation.usersAfterApply(live).length > 0;
    return isTaken || isStillUsed ? [{ kind: "ownership", entry, live }] : undefined;
  }

  /** The new claim that the workload mounts in its place, or else the only one that its resource creates. */
  private successorInRelease(live: Claim, user?: Workload, next?: Workload): ClaimInstance | undefined {
    const { volume } = (user && claimUsesOf(user, NONE).find(({ key }) => key === keyOf(live))) ?? {};
    const use = next && claimUsesOf(next, [firstOrdinalOf(next)]).find((one) => one.volume === volume);
    if (use) return use.made ?? this.plannedClaim(use.key);
    const resource = this.fatesByClaim().get(keyOf(live))?.resource;
    const siblings = user || resource?.carrier !== "helm" ? NONE : (this.fatesByResource().get(resource) ?? NONE);
    const [created, ...others] = siblings.filter(({ fate }) => fate === "created");
    const isOnlyPair = others.length === 0 && siblings.filter(({ fate }) => fate === "deleted").length === 1;
    return isOnlyPair && resource?.action !== "update" ? created?.pvc : undefined;
  }

  private plannedClaim(key: Key): ClaimInstance | undefined {
    const { planned, writer, live } = this.situation.cluster.inventory.claims.get(key) ?? {};
    const claim = writer && writer.action !== "forget" ? planned : live;
    return claim && instanceOf(claim);
  }

  private readonly fatesByClaim = once(() => new Map(this.fates.map((fate) => [keyOf(fate.pvc), fate])));
  private readonly fatesByResource = once(() => groupBy(this.fates, ({ resource }) => resource));
}

/** Templates pair by name. If one is left over on each side, it was renamed. */
function templatePairs(old: Workload, wanted: Workload): (readonly [Claim, Claim])[] {
  const [before, after] = [knownItems(old.claimTemplates), knownItems(wanted.claimTemplates)];
  const lacking = (from: readonly Claim[], other: readonly Claim[]): Claim[] =>
    from.filter(({ name }) => !other.some((one) => one.name === name));
  const [gone, added] = [lacking(before, after), lacking(after, before)];
  const renamed = gone.length === 1 && added.length === 1 ? added[0] : undefined;
  return before.flatMap((template) => {
    const successor = after.find(({ name }) => name === template.name) ?? renamed;
    return successor ? [[template, successor] as const] : [];
  });
}
