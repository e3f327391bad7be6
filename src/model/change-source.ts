import type { Path, Resource } from "./resource";
import type { Sentence } from "./sentence";

/** Where a change is written. A change that is only supposed has no resource. */
export interface ChangeSource {
  readonly resource?: Resource;
  /** The attribute that brings it about, in Terraform's names. */
  readonly path?: Path;
  /** What must be so for it to happen as described. Whatever rests on this is only a warning. */
  readonly assumption?: Sentence;
}
