import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file to pass on`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** The licence of every package that one of `inputs` belongs to. */
export function notices(inputs) {
  const folders = new Set(inputs.map((input) => PACKAGE_FOLDER.exec(resolve(input))[0]));
  const sections = ["The files in vendor/ are built from these packages.", ...[...folders].sort().map(notice)];
  return `${sections.join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
