import { spawnSync } from "node:child_process";

// What `npm run` says of this checkout must not steer npm in another folder.
const OUTSIDE = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_PATH)/.test(name),
  ),
);

export const attempt = (cwd, [program, ...args], { env = {}, input = "" } = {}) =>
  spawnSync(program, args, { cwd, input, env: { ...OUTSIDE, ...env }, encoding: "utf8" });

/** The output of a command that must succeed. */
export function run(cwd, ...command) {
  const { status, stdout, stderr, error } = attempt(cwd, command);
  if (status !== 0) throw new Error(`${command.join(" ")} failed in ${cwd}:\n${error ?? stdout + stderr}`);
  return stdout;
}

export const install = (cwd, ...specs) =>
  run(cwd, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...specs);
