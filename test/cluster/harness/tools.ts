import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
const TOOLS = process.env.PVC_PREFLIGHT_TOOLS || join(CACHE, "pvc-preflight", "tools");

/** The folder of the real programs that scripts/install-cluster-tools installs. */
export function toolsBin(): string {
  if (!existsSync(join(TOOLS, "installed")))
    throw new Error(`The cluster tools are not in ${TOOLS}. Run scripts/install-cluster-tools.`);
  return join(TOOLS, "env", "bin");
}

export const tool = (name: string) => join(toolsBin(), name);

/** These Go programs are short-lived, and collecting garbage less often saves much of their processor time. */
export const GO_SETTINGS = { GOGC: "400" };

export const PROVIDER_MIRROR = join(TOOLS, "env", "plugins");
