type JsonFault =
  | { readonly what: "cut-off" }
  /** The first value is whole, and more text follows it. */
  | { readonly what: "followed"; readonly by: string }
  | { readonly what: "syntax"; readonly where: string };

/** Why `JSON.parse` threw `error` on a text that opens with a bracket. It keeps none of that error's words. */
export function faultIn(text: string, error: unknown): JsonFault {
  const message = error instanceof Error ? error.message : "";
  const position = Number(/ at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(message)?.[1] ?? NaN);
  const trimmed = text.trimEnd();
  // A line break after half of `true` is reported as a stray token, with no position.
  const endsEarly = Number.isNaN(position) ? !/[}\]]/.test(trimmed.slice(-1)) : position >= trimmed.length;
  if (endsEarly || message === "Unexpected end of JSON input") return { what: "cut-off" };
  if (message.startsWith("Unexpected non-whitespace character after JSON"))
    return { what: "followed", by: text.charAt(position) };
  return { what: "syntax", where: Number.isNaN(position) ? "" : ` at ${lineAndColumn(text, position)}` };
}

/** Completes a sentence that begins with the input's name. */
export function describeFault(fault: JsonFault): string {
  switch (fault.what) {
    case "cut-off":
      return "is cut off before the end of its JSON";
    case "followed":
      return fault.by === "{" ? "holds several JSON documents" : "has other text after its JSON";
    case "syntax":
      return `is not valid JSON${fault.where}`;
  }
}

function lineAndColumn(text: string, position: number): string {
  let [line, start] = [1, 0];
  for (let end = text.indexOf("\n"); end >= 0 && end < position; end = text.indexOf("\n", start))
    [line, start] = [line + 1, end + 1];
  return `line ${line}, column ${position - start + 1}`;
}
