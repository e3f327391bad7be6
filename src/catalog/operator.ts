/**
 * The claims that an operator makes for one of its resources.
 *
 * A path is written with dots, and a key that has dots itself in brackets. A list on the way stands for each of its
 * items. A path that begins with `$.` leads from the resource, wherever it is written.
 *
 * In a name, `{name}` is the resource's, `{i}` the replica's number, `{set}` and `{volume}` what `key` finds, `{shard}`
 * the shard's number, and `{label:KEY}` a label.
 */
export interface Operator {
  readonly group: string;
  readonly kind: string;
  /** Its sets of replicas. */
  readonly sets: readonly ReplicaSet[];
  /** Whether deleting the resource deletes the claims, and whether scaling it down does. */
  readonly deletesClaims: Condition;
  readonly deletesOnScaleDown?: Condition;
  /** The resource owns even the claims that `deletesClaims` spares, and its finalizer takes that reference off them. */
  readonly releasesClaims?: boolean;
  /** It deletes the StatefulSet of a set that is removed, or whose claim templates change. `deletesClaims` then decides. */
  readonly deletesStatefulSets?: boolean;
  /** Before it removes a replica, it moves the data to those that stay. */
  readonly movesDataFirst?: boolean;
  /** Each replica holds all the data, and a scale-down keeps the primary. So one that leaves a replica in the set is no loss. */
  readonly replicasAreCopies?: boolean;
  /** A setting of the operator itself, which no plan shows, that `deletesClaims` rests on. */
  readonly assumption?: string;
  /** It passes a larger size on to the claims that exist. */
  readonly expands?: boolean;
  /** With one of these fields set, the resource may make other claims than are described. */
  readonly overriddenBy?: readonly string[];
  readonly source?: string;
}

/** Always, never, by a field of the volume, its set or the resource, or by several fields that must all agree. */
export type Condition = boolean | FieldTest | readonly FieldTest[];

export interface FieldTest {
  /** Of several, the first that is set. */
  readonly path: string | readonly string[];
  readonly is?: unknown;
  readonly isNot?: unknown;
  readonly isSet?: boolean;
}

export interface ReplicaSet {
  /** Where the set is described. The paths below lead from there. */
  readonly path: string;
  readonly key?: string;
  /** For a `key` that the set leaves out. `{index}` is its place in the list. */
  readonly defaultKey?: string;
  /** Otherwise the set is described by another resource, or under another name, and keeps its claims. */
  readonly when?: Condition;
  /** What owns the pods: a StatefulSet, unless set. */
  readonly kind?: string;
  readonly name: string;
  readonly replicas?: string;
  readonly firstOrdinal?: number;
  /** What `{i}` is, if not an ordinal: a number that the operator counts up, or random letters. A snapshot shows which. */
  readonly ids?: "counted" | "random";
  /** Each shard is a set of its own. Unless `name` has `{shard}`, all but the first have `-shard-N` after their name. */
  readonly shards?: string;
  /** Where `nodeSelector` and `affinity` are. */
  readonly pod?: string;
  readonly volumes: readonly OperatorVolume[];
}

export interface OperatorVolume {
  readonly path: string;
  readonly key?: string;
  /** For a `key` that the volume leaves out. */
  readonly defaultKey?: string;
  /** The key is put in lower case, with `-` for any character that a name cannot hold. */
  readonly normalizesKey?: boolean;
  /** `{workload}` is the set's name. Without `{i}`, the set has one claim. */
  readonly claim: string;
  readonly when?: Condition;
  /** The claim is made only if one of these paths of the set holds its key. */
  readonly namedIn?: readonly string[];
  /** A claim's `spec`. `size`, `class` and `selector` outrank it. */
  readonly spec?: string;
  readonly size?: string;
  readonly class?: string;
  readonly selector?: string;
  readonly defaultSize?: string;
  /** The claim is made even if the resource has no such volume, unless this other path names `defaultKey`. */
  readonly isImplicit?: boolean | { readonly unlessIn: string };
  /** Whether its claims are deleted when the volume is taken out of the resource. */
  readonly deletedWhenRemoved?: Condition;
}
