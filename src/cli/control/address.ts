import { withoutKeys } from "../../model/address";

/**
 * Whether an address is the pattern's, or lies inside it. `*` stands for any characters, and nothing else is special.
 * A pattern without instance keys covers every instance.
 */
export function addressMatcher(pattern: string): (address: string) => boolean {
  const parts = pattern.split("*").map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  const start = new RegExp(`^${parts.join(".*")}(?:$|[.[])`, "s");
  return (address) => start.test(address) || start.test(withoutKeys(address));
}
