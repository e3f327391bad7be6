import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "./api";
import { STUCK_AFTER_MS, type Cluster } from "./cluster";

export interface Applied {
  readonly outcome: "succeeded" | "failed" | "hung";
  /** The resources that Terraform was still waiting for when all had gone quiet. */
  readonly hung: readonly string[];
  readonly errors: readonly { readonly address?: string; readonly message: string }[];
  /** The resources that Terraform reported an error for. */
  readonly failed: readonly string[];
}

/**
 * Reads `terraform apply -json` until it ends, or until neither it nor the cluster does anything more.
 * `child` leads a process group of its own.
 */
export async function followApply(child: ChildProcessWithoutNullStreams, cluster: Cluster): Promise<Applied> {
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  // A provider's waits ignore an interrupt. This ends the providers; Terraform then saves its state and reports.
  const cancel = () => isRunning() && process.kill(-Number(child.pid), "SIGTERM");
  process.on("exit", cancel);
  const closed = once(child, "close");
  const stderr = text(child.stderr);
  const waiting = new Set<string>();
  const failed: string[] = [];
  const diagnostics: Json[] = [];
  let lastStep = Date.now();
  let hung: string[] = [];

  createInterface({ input: child.stdout }).on("line", (line) => {
    const { type, hook, diagnostic } = JSON.parse(line);
    if (type === "apply_progress") return;
    lastStep = Date.now();
    if (type === "apply_start") waiting.add(hook.resource.addr);
    if (type === "apply_complete" || type === "apply_errored") waiting.delete(hook.resource.addr);
    if (type === "apply_errored" && hung.length === 0) failed.push(hook.resource.addr);
    if (diagnostic?.severity === "error") diagnostics.push(diagnostic);
  });

  const isStalled = () => isRunning() && waiting.size > 0 && Date.now() - lastStep > STUCK_AFTER_MS;
  try {
    while (isRunning() && hung.length === 0) {
      await sleep(100);
      if (!isStalled()) continue;
      await cluster.settle(STUCK_AFTER_MS);
      if (isStalled()) hung = [...waiting];
    }
  } finally {
    cancel();
    await closed;
    process.off("exit", cancel);
  }

  const errors = diagnostics
    .filter(({ address }) => hung.length === 0 || failed.includes(address))
    .map(({ address, summary, detail }) => ({ address, message: `${summary} ${detail}`.trim() }));
  if (hung.length > 0) return { outcome: "hung", hung, failed, errors };
  if (child.exitCode !== 0 && errors.length === 0) throw new Error(`terraform apply broke off: ${await stderr}`);
  return { outcome: child.exitCode === 0 ? "succeeded" : "failed", hung, failed, errors };
}
