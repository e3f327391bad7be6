import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../../src";

/** The folders of examples/ that hold a broken and a fixed configuration. */
export const FAILURES = readdirSync("examples").filter((name) => existsSync(join("examples", name, "broken")));

/** The errors and warnings of a report. */
export const complaintsOf = ({ findings }: Report) => findings.filter(({ severity }) => severity !== "note");
