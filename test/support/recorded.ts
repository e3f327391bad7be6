import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const CASES = "test/cases";

export const CASE_NAMES = readdirSync(CASES).filter((name) => existsSync(join(CASES, name, "expected.json")));

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
