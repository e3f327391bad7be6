// Times whole processes against the floor: Node reading and parsing the same plan. See docs/performance.md.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { writeInputs } from "./inputs.mjs";

const here = import.meta.dirname;
const BIN = join(here, "..", "dist", "analyze.js");
const FLOOR = ["-e", 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))'];
const WORK = [
  { name: "small", runs: 41, time: 3 },
  { name: "10,000 resources", teams: 2500, nodes: 300, runs: 15, time: 2, memory: 2, rival: true },
  { name: "100,000 resources", teams: 25_000, nodes: 3000, runs: 3, time: 2 },
];
const TRIVY_TIMEOUT = 300_000;

// Loading extra certificates doubles Node's start-up, which would flatter every ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

function timed(command, args, options) {
  const start = performance.now();
  const result = spawnSync(command, args, { env, encoding: "utf8", maxBuffer: 1 << 30, ...options });
  return { ...result, seconds: (performance.now() - start) / 1000 };
}

function measure(args) {
  const stdio = ["ignore", "pipe", "inherit", "pipe"];
  const { status, seconds, output } = timed(process.execPath, ["-r", join(here, "peak-memory.cjs"), ...args], {
    stdio,
  });
  if (status !== 0) throw new Error(`exit ${status}: node ${args.join(" ")}`);
  return { seconds, megabytes: Number(output[3]) / 1024 };
}

const median = (samples, figure) => samples.map((sample) => sample[figure]).sort((a, b) => a - b)[samples.length >> 1];

/** Prints one figure, and returns whether it is within its bound. */
function compare(label, unit, ours, floor, bound) {
  const ratio = ours / floor;
  const holds = !bound || ratio <= bound;
  const digits = unit === "s" ? 3 : 0;
  const limit = bound ? ` (at most ${bound}x${holds ? "" : ": MISSED"})` : "";
  console.log(
    `  ${label}  ${ours.toFixed(digits)} ${unit} against ${floor.toFixed(digits)} ${unit}: ${ratio.toFixed(2)}x${limit}`,
  );
  return holds;
}

function showTrivy(plan, folder) {
  const offline = ["--skip-check-update", "--skip-version-check", "--disable-telemetry", "--cache-dir", folder];
  const { error, status, seconds } = timed("trivy", ["config", "--quiet", ...offline, plan], {
    timeout: TRIVY_TIMEOUT,
  });
  const result =
    error?.code === "ENOENT"
      ? "not installed"
      : status === 0
        ? `${seconds.toFixed(1)} s`
        : `did not finish (${seconds.toFixed(0)} s)`;
  console.log(`  trivy   ${result}`);
}

const { positionals } = parseArgs({ allowPositionals: true });
const folder = mkdtempSync(join(tmpdir(), "pvc-preflight-bench-"));
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}; medians of alternating runs`);
try {
  for (const work of WORK.filter(
    ({ name }) => positionals.length === 0 || positionals.some((word) => name.startsWith(word)),
  )) {
    const { plan, cluster } = work.teams ? writeInputs(folder, work) : { plan: join(here, "plan.json") };
    const args = [BIN, plan, ...(cluster ? ["--cluster", cluster] : ["--source", here])];
    const [floors, ours] = [[], []];
    for (let run = 0; run < work.runs; run++) {
      floors.push(measure([...FLOOR, plan]));
      ours.push(measure(args));
    }
    console.log(
      `${work.name} (${(statSync(plan).size / 1e6).toFixed(2)} MB, ${cluster ? `${work.nodes} nodes` : "with source"})`,
    );
    const results = [
      compare("time  ", "s", median(ours, "seconds"), median(floors, "seconds"), work.time),
      compare("memory", "MB", median(ours, "megabytes"), median(floors, "megabytes"), work.memory),
    ];
    if (results.includes(false)) process.exitCode = 1;
    if (work.rival) showTrivy(plan, folder);
  }
} finally {
  rmSync(folder, { recursive: true });
}
