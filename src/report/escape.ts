/** Controls, line separators, bidirectional overrides, invisible spaces, and what is not a character at all. */
const HIDDEN = /[\p{Cc}\p{Cs}\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/gu;
/** CI runners obey `##[error]` and `##vso[…]` anywhere in a line. Matches the second `#`. */
const LOG_COMMAND = /(?<=#)#(?=\w*\[)/g;
/** GitHub obeys `::error::` at the start of a line, after any indentation. */
const WORKFLOW_COMMAND = /^(\s*):(?=:)/;

const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** A character as JSON would spell it out. */
export function spellOut(character: string): string {
  return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line that neither a terminal nor a CI runner acts on, wherever it is printed. */
export function terminalText(text: string): string {
  return text
    .replace(HIDDEN, spellOut)
    .replace(LOG_COMMAND, spellOut)
    .replace(WORKFLOW_COMMAND, (_, indent: string) => indent + spellOut(":"));
}

/** The lines of a snippet, each as `terminalText`. */
export function terminalLines(text: string): string[] {
  return text.trimEnd().split("\n").map(terminalText);
}

/** Never cuts through a surrogate pair. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, "")}…` : text;
}

/** JSON that parses to the same value, and is as safe to print as `terminalText`. */
export function printableJson(value: unknown): string {
  // JSON.stringify has escaped the controls below U+0020 in strings; the line feeds left are its own.
  const json = JSON.stringify(value, null, 2).replace(/[^\n -~]+/g, (run) => run.replace(HIDDEN, spellOut));
  return `${json.includes("##") ? json.replace(LOG_COMMAND, spellOut) : json}\n`;
}
