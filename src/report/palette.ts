import { styleText } from "node:util";

const STYLES = {
  error: ["bold", "red"],
  warning: ["bold", "yellow"],
  note: ["bold", "cyan"],
  fine: ["green"],
  strong: ["bold"],
  frame: ["blue"],
  faint: ["dim"],
} as const;

export type Style = keyof typeof STYLES;
export type Paint = (style: Style, text: string) => string;

export function palette(color: boolean): Paint {
  // The caller has decided; styleText must not ask standard output again.
  return color ? (style, text) => styleText([...STYLES[style]], text, { validateStream: false }) : (_, text) => text;
}
