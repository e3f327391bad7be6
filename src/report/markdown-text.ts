import { shorten, spellOut, terminalLines, terminalText } from "./escape";

/** Longer texts are cut, so that one of them cannot use up a comment. */
const MAX_LENGTH = 1000;
/** What GitHub would turn into a link, a mention or an emoji, whatever backslashes it holds. */
const LINKED = /@|#\d|GH-\d|:\/\/|www\.|:[\w+-]+:/i;

/** A sentence whose identifiers stand in backticks. Nothing else in it becomes markup. */
export function prose(text: string): string {
  return clip(text)
    .split(/(`[^`]+`)/)
    .map((part, index) => (index % 2 ? part : part.replace(/[^\s`]+|`/g, inertWord)))
    .join("")
    .trim()
    .replace(/^(\d*)([-+.)=])/, "$1\\$2");
}

export function code(text: string): string {
  const shown = clip(text);
  const fence = fenceFor(shown, 1);
  return fence.length > 1 ? `${fence} ${shown} ${fence}` : fence + (shown || " ") + fence;
}

/** Parsers disagree on `\|` after a backslash, so a cell holds no pipe at all. */
export function codeCell(text: string): string {
  return code(text.replaceAll("|", spellOut));
}

export function codeBlock(text: string, language = ""): string[] {
  const lines = terminalLines(text);
  const fence = fenceFor(text, 3);
  return [fence + language, ...lines, fence];
}

function inertWord(word: string): string {
  if (word === "`") return "&#96;";
  return LINKED.test(word) ? `\`${word}\`` : word.replace(/[\\*_~[\]<>&|#$]/g, "\\$&");
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

function clip(text: string): string {
  return shorten(terminalText(shorten(text, MAX_LENGTH)), MAX_LENGTH);
}
