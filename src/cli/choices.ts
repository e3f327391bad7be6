import { closest } from "../model/spelling";

const MOST_LISTED = 16;

/** What to write in place of a word that is not among the choices. Long lists are not spelled out. */
export function suggestion(word: string, choices: readonly string[]): string | undefined {
  const near = closest(word, choices);
  if (near) return `did you mean \`${near}\`?`;
  return choices.length <= MOST_LISTED ? `use one of: ${choices.join(", ")}` : undefined;
}
