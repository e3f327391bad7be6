import fc from "fast-check";
import { marked } from "marked";
import { describe, expect, it } from "vitest";
import { FORMATS } from "../../src/report";
import { terminalText } from "../../src/report/escape";
import { outcomeSaying, show } from "./outcomes";
import { elementsOf } from "./xml";

const PIECES = [
  ...["\u001b[2J", "\u009b31m", "\u0000", "\u202e", "\u2028", "\u0085", "\ud800", "\uffff", "\r", "\n", "\t", "    "],
  ...["::error::x", "\n ::stop-commands::x", "##[error]x", "##vso[task.complete]", "%0A", ","],
  ...["`", "``", "\n```\n", "~~~", "\\", "|", "\\|", "**b**", "_i_", "# h", "- ", "1. ", "> ", "---", "$x$", "&lt;"],
  ...["<img src=x>", "</details>", "<!--", "[a](//b.example)", "![a](b)", "https://b.example", "www.b.example"],
  ...["@team", "a@b.example", "#12", ":tada:", "]]>", '"/><x a="', '"]; click n0 "x"', "%%{init}%%", "__proto__"],
];
const mixtures = fc.array(fc.constantFrom(...PIECES), { minLength: 2, maxLength: 5 }).map((parts) => parts.join(""));
const NAMES = [...PIECES, ...fc.sample(mixtures, { seed: 7, numRuns: 60 })];

/** Checks that no name changes what `shapeOf` sees in a format's output. */
async function expectInert(format, shapeOf, options = {}) {
  const plain = shapeOf(await show(format, outcomeSaying("plain"), options));
  for (const name of NAMES) {
    expect(shapeOf(await show(format, outcomeSaying(name), options)), JSON.stringify(name)).toEqual(plain);
  }
}

describe("a user's text", () => {
  it.each(FORMATS)("brings no control character or CI command into %s", async (format) => {
    const acting = /(?!\n)\p{Cc}|[\p{Cs}\u2028\u202e\uffff]|##\w*\[|^\s*::\w*/gmu;
    await expectInert(format, (output) => output.match(acting), { verbose: true });
  });

  it.each(FORMATS)("gives the same %s every time", async (format) => {
    const [first, second] = [outcomeSaying("a"), outcomeSaying("a")];
    expect(await show(format, first)).toBe(await show(format, second));
  });

  it("comes back whole from JSON", async () => {
    for (const name of NAMES) expect(JSON.parse(await show("json", outcomeSaying(name))).plans[0].file).toBe(name);
  });

  it("adds no element to XML", async () => {
    await expectInert("junit", (xml) => elementsOf(xml).map((element) => [element.tag, Object.keys(element)]));
  });

  it("adds no property to an annotation", async () => {
    const names = (line) => line.split("::")[1].replace(/=[^,]*/g, "");
    await expectInert("github", (output) => output.match(/^::.*/gm).map(names));
  });

  it("adds no markup or mention to Markdown", async () => {
    await expectInert("markdown", (markdown) =>
      marked(markdown, { async: false })
        .replace(/<code[^>]*>[^<]*<\/code>/g, "")
        .match(/<[^>]*>|@|(?<!&)#\d|:tada:/g),
    );
  });

  it("stays inside its label in Mermaid", async () => {
    await expectInert("markdown", (markdown) =>
      markdown.match(/```mermaid\n[^]*?\n```/)[0].replace(/<br>(?:[\w ,./-]|#\d+;)*"/g, ""),
    );
  });

  it("is shown, not dropped, and ordinary text is left alone", () => {
    expect(terminalText(" ::a\u001b[0m\n\u202e##[b]")).toBe(" \\u003a:a\\u001b[0m\\n\\u202e#\\u0023[b]");
    expect(terminalText('données["日本"] provider::a::b ## 👩‍💻')).toBe('données["日本"] provider::a::b ## 👩‍💻');
  });
});
