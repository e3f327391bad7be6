import { execFile, spawn } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import type { Json } from "./api";
import { followApply, type Applied } from "./apply";
import type { Cluster } from "./cluster";
import { GO_SETTINGS, PROVIDER_MIRROR, tool, toolsBin } from "./tools";

export const PROVIDER_VERSIONS = ["2.38.0", "3.1.0"] as const;

export interface TerraformOptions {
  /** The version of the kubernetes provider. By default, the newest that the configuration allows. */
  readonly provider?: (typeof PROVIDER_VERSIONS)[number];
  readonly cli?: "terraform" | "tofu";
  /** Terraform's own default is 10. */
  readonly parallelism?: number;
}

/** The real Terraform in one folder: offline, and pointed at one cluster. */
export class Terraform {
  /** For other programs that run Terraform or kubectl. */
  readonly env: NodeJS.ProcessEnv;
  private readonly program: string;
  private readonly parallelism: string;

  constructor(
    private readonly cluster: Cluster,
    private readonly dir: string,
    private readonly options: TerraformOptions = {},
  ) {
    const home = mkdtempSync(join(cluster.dir, "home-"));
    const config = join(home, "terraformrc");
    writeFileSync(config, `provider_installation {\n  filesystem_mirror { path = "${PROVIDER_MIRROR}" }\n}\n`);
    this.program = tool(options.cli ?? "terraform");
    this.parallelism = `-parallelism=${options.parallelism ?? 10}`;
    // Nothing else is inherited, so that no setting of the user's leads to another cluster.
    this.env = {
      PATH: `${toolsBin()}${delimiter}${process.env.PATH}`,
      ...GO_SETTINGS,
      HOME: home,
      CHECKPOINT_DISABLE: "1",
      TF_IN_AUTOMATION: "1",
      TF_INPUT: "0",
      TF_CLI_CONFIG_FILE: config,
      KUBE_CONFIG_PATH: cluster.kubeconfig,
      KUBECONFIG: cluster.kubeconfig,
    };
  }

  /** Runs any command and returns what it prints. Throws if it fails. */
  async run(...args: string[]): Promise<string> {
    const options = { cwd: this.dir, env: this.env, maxBuffer: Infinity };
    return (await promisify(execFile)(this.program, args, options)).stdout;
  }

  async init() {
    // OpenTofu would look for the short name in its own registry, which the mirror does not hold.
    const kubernetes = { source: "registry.terraform.io/hashicorp/kubernetes", version: this.options.provider };
    const override = { terraform: { required_providers: { kubernetes } } };
    writeFileSync(join(this.dir, "provider_override.tf.json"), JSON.stringify(override));
    await this.run("init", "-no-color");
  }

  /** Saves a plan for `apply`, and returns it as `terraform show -json` gives it. */
  async plan(...flags: string[]): Promise<Json> {
    await this.run("plan", "-no-color", "-out=tfplan", ...flags);
    return JSON.parse(await this.run("show", "-json", "tfplan"));
  }

  /** Applies the saved plan. An apply that hangs is interrupted, so the resources need no short timeouts. */
  apply(): Promise<Applied> {
    const args = ["apply", "-json", this.parallelism, "tfplan"];
    return followApply(spawn(this.program, args, { cwd: this.dir, env: this.env, detached: true }), this.cluster);
  }
}
