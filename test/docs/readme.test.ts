import { readFileSync } from "node:fs";
import { lexer } from "marked";
import { expect, test } from "vitest";
import { scripts } from "../../package.json";
import { run } from "../cli/harness";

test("the README's finding is made of lines that `npm start` prints, in their order", async () => {
  const { text } = lexer(readFileSync("README.md", "utf8")).find(({ lang }) => lang === "text");
  const sample = text.split("\n");
  const [, args] = scripts.start.split("dist/analyze.js ");
  const { stdout } = await run(["analyze", ...args.split(" ")]);
  expect(stdout.split("\n").filter((line) => sample.includes(line))).toEqual(sample);
});
