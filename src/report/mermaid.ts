import type { ChainLink, Finding } from "../rules/finding";
import { shorten, terminalText } from "./escape";

/** More than this is no longer read at a glance. */
const MAX_CHAINS = 8;
const MAX_LABEL_LENGTH = 80;
const RED = "#cf222e";

const SHAPES: Readonly<Record<ChainLink["role"], readonly [string, string]>> = {
  workload: ["[", "]"],
  claim: ["([", "])"],
  volume: ["[(", ")]"],
  zone: ["{{", "}}"],
};

/** A flowchart of the findings' chains, joined where they meet. Undefined when no finding has one. */
export function chainDiagram(findings: readonly Finding[]): string | undefined {
  const nodes = new Map<string, { id: string; link: ChainLink }>();
  const idOf = (link: ChainLink): string => {
    const key = `${link.role} ${link.name}`;
    const node = nodes.get(key) ?? { id: `n${nodes.size}`, link };
    nodes.set(key, node);
    return node.id;
  };

  // An edge that one finding passes through and another breaks is broken.
  const edges = new Map<string, { from: string; to: string; brokenBy?: string }>();
  for (const { chain = [], rule } of findings.filter(({ chain }) => chain && chain.length > 1).slice(0, MAX_CHAINS)) {
    let from: string | undefined;
    for (const link of chain) {
      const to = idOf(link);
      if (from && !edges.get(from + to)?.brokenBy) {
        edges.set(from + to, { from, to, brokenBy: link.broken ? rule : undefined });
      }
      from = to;
    }
  }
  if (!edges.size) return undefined;

  const lines = ["flowchart LR"];
  for (const { id, link } of nodes.values()) {
    const [open, close] = SHAPES[link.role];
    lines.push(`  ${id}${open}"${link.role}<br>${label(link.name)}"${close}`);
  }
  [...edges.values()].forEach(({ from, to, brokenBy }, index) => {
    if (!brokenBy) lines.push(`  ${from} --> ${to}`);
    else
      lines.push(`  ${from} -.-x|"${label(brokenBy)}"| ${to}`, `  linkStyle ${index} stroke:${RED},stroke-width:3px`);
  });
  return lines.join("\n");
}

/** Mermaid reads quotes, HTML, Markdown, icons and formulas inside a label, but not from its numeric entities. */
function label(text: string): string {
  return shorten(terminalText(text), MAX_LABEL_LENGTH).replace(
    /[^a-z\d ,./-]/giu,
    (character) => `#${character.codePointAt(0)};`,
  );
}
