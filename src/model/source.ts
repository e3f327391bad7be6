/** The configuration's own text, for what plan JSON leaves out: locals, dynamic blocks and positions. */
export interface Source {
  /** By the names of the module calls that lead to each, joined with dots. The root is `""`. */
  readonly modules: ReadonlyMap<string, SourceModule>;
  /** Why a module is missing: it was not found, did not parse, or is not the plan's. One sentence each. */
  readonly problems: readonly string[];
}

export interface SourceModule {
  readonly locals: ReadonlyMap<string, SourceExpression>;
  /** By `TYPE.NAME`, `data.TYPE.NAME` or `module.NAME`. */
  readonly blocks: ReadonlyMap<string, SourceBlock>;
}

export interface SourceBlock {
  /** For a dynamic block, the type of the blocks that it generates. */
  readonly type: string;
  readonly location: Location;
  /** For a dynamic block, those of its `content`. */
  readonly attributes: ReadonlyMap<string, SourceExpression>;
  readonly blocks: readonly SourceBlock[];
  readonly dynamic?: { readonly iterator: string; readonly forEach: SourceExpression };
  /** `# pvc-preflight:ignore` comments directly above a top-level block. */
  readonly ignores: readonly IgnoreComment[];
  /** Set in a CDKTF stack. */
  readonly constructPath?: string;
}

export interface SourceExpression {
  /** Of the whole `name = value`. */
  readonly location: Location;
  /**
   * Each traversal once and whole, up to its first computed index: `local.names["a"].claim`. Those of a dynamic
   * block's iterator are included; those of a `for` expression's variables are not.
   */
  readonly references: readonly string[];
  /** The expression is nothing but its one reference. */
  readonly isReference: boolean;
  /** Set when the expression is a literal, or a collection of literals. */
  readonly constant?: { readonly value: unknown };
  /** The parts of an object with literal keys, or of a tuple by index. */
  readonly entries?: ReadonlyMap<string, SourceExpression>;
}

export interface IgnoreComment {
  readonly rule: string;
  readonly reason: string;
  readonly location: Location;
}

export interface Location {
  /** With forward slashes, relative to the working directory. */
  readonly file: string;
  /** From 1. */
  readonly line: number;
  readonly column: number;
  /** Just past the last character on `line`. */
  readonly endColumn: number;
  /** The text of `line`. Absent where it could hold a secret, or is too long to show. */
  readonly text?: string;
}
