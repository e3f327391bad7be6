import { spawn, type ChildProcess } from "node:child_process";
import { generateKeyPairSync, randomInt, randomUUID } from "node:crypto";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Api } from "./api";
import { GO_SETTINGS, tool } from "./tools";

export interface ControlPlane {
  readonly api: Api;
  readonly kubeconfig: string;
  /** A scratch folder that goes when the control plane stops. */
  readonly dir: string;
  stop(): void;
}

const START_LIMIT_MS = 300_000;

/** Starts real etcd, kube-apiserver, kube-controller-manager and kube-scheduler on loopback. */
export async function startControlPlane({ rbac = false } = {}): Promise<ControlPlane> {
  const dir = mkdtempSync(join(tmpdir(), "pvc-preflight-cluster-"));
  const children = new Map<string, ChildProcess>();
  const run = (name: string, flags: Record<string, string | number | boolean>) => {
    const log = openSync(join(dir, `${name}.log`), "w");
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    children.set(name, spawn(tool(name), args, { env: GO_SETTINGS, stdio: ["ignore", log, log] }));
  };
  const stop = () => {
    process.off("exit", stop);
    for (const child of children.values()) child.kill("SIGKILL");
    rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
  };
  process.on("exit", stop);

  const retry = async <T>(attempt: () => Promise<T>): Promise<T> => {
    for (const deadline = Date.now() + START_LIMIT_MS; ; await sleep(250)) {
      try {
        return await attempt();
      } catch (cause) {
        const dead = [...children].find(([, child]) => child.exitCode !== null)?.[0];
        if (!dead && Date.now() < deadline) continue;
        const log = readFileSync(join(dir, `${dead ?? "kube-apiserver"}.log`), "utf8");
        stop();
        throw new Error(`The control plane did not start:\n${log.slice(-2000)}`, { cause });
      }
    }
  };

  const [etcd, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  run("etcd", {
    "data-dir": join(dir, "etcd"),
    "listen-client-urls": etcd,
    "advertise-client-urls": etcd,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
    "unsafe-no-fsync": true,
  });

  const [port, token] = [await freePort(), randomUUID()];
  const [key, tokens, certificate] = ["accounts.key", "tokens.csv", "apiserver.crt"].map((name) => join(dir, name));
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(key, privateKey.export({ type: "sec1", format: "pem" }));
  writeFileSync(tokens, `${token},admin,admin,system:masters\n`);
  run("kube-apiserver", {
    "etcd-servers": etcd,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "secure-port": port,
    "cert-dir": dir,
    "token-auth-file": tokens,
    "authorization-mode": rbac ? "RBAC" : "AlwaysAllow",
    "service-account-key-file": key,
    "service-account-signing-key-file": key,
    "service-account-issuer": "conformance",
    "endpoint-reconciler-type": "none",
    "enable-priority-and-fairness": false,
    "max-requests-inflight": 0,
    "max-mutating-requests-inflight": 0,
    // No kubelet reports the nodes ready, and no pod needs a token.
    "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition",
  });
  const api = await retry(async () => {
    const client = new Api(port, token, readFileSync(certificate));
    await client.get("/readyz");
    return client;
  });

  const kubeconfig = join(dir, "kubeconfig");
  writeFileSync(kubeconfig, JSON.stringify(kubeconfigFor(port, token, certificate)), { mode: 0o600 });
  const client = { kubeconfig, "leader-elect": false, "secure-port": 0, "kube-api-qps": 1000, "kube-api-burst": 2000 };
  run("kube-scheduler", client);
  run("kube-controller-manager", {
    ...client,
    controllers: "*,-node-lifecycle-controller,-serviceaccount-token-controller",
    "pvclaimbinder-sync-period": "5s",
  });
  await retry(() => api.get("/api/v1/namespaces/default/serviceaccounts/default"));
  return { api, kubeconfig, dir, stop };
}

function kubeconfigFor(port: number, token: string, certificate: string) {
  const name = "conformance";
  return {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": certificate } }],
    users: [{ name, user: { token } }],
  };
}

/** A port below the ephemeral range, where no outgoing connection can take it before its server starts. */
function freePort(): Promise<number> {
  const port = randomInt(10_000, 30_000);
  return new Promise((resolve) => {
    const probe = createServer().on("error", () => resolve(freePort()));
    probe.listen(port, "127.0.0.1", () => probe.close(() => resolve(port)));
  });
}
