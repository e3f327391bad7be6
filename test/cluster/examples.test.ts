import { copyFileSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { analyze } from "../../src";
import { complaintsOf, FAILURES } from "../docs/examples";
import { EXAMPLE_CLUSTER } from "./example-cluster";
import { observe, startCluster, Terraform, type Cluster } from "./harness";

const bound = (volume: unknown) => ({ phase: "Bound", volume });
const provisioned = bound(null);
const localSsd = bound(expect.stringMatching(/^ssd-worker-\d$/));

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster(EXAMPLE_CLUSTER);
});
afterAll(() => cluster?.stop());

// Their names differ, so they share one cluster.
test("the fixed examples pass the check, apply, run, and then have nothing left to do", async () => {
  const options = { cluster: await cluster.snapshot(), ...EXAMPLE_CLUSTER.cinder };
  await Promise.all(
    FAILURES.map(async (name) => {
      const dir = mkdtempSync(join(cluster.dir, `${name}-`));
      copyFileSync(join("examples", name, "fixed", "main.tf"), join(dir, "main.tf"));
      const terraform = new Terraform(cluster, dir);
      await terraform.init();
      await terraform.run("fmt", "-check", "-recursive", join(process.cwd(), "examples", name));
      expect(complaintsOf(analyze(await terraform.plan(), options)), name).toEqual([]);
      expect(await terraform.apply(), name).toMatchObject({ outcome: "succeeded" });
      expect(await terraform.run("plan", "-no-color"), name).toContain("No changes.");
    }),
  );

  expect(await observe(cluster)).toEqual({
    claims: {
      "default/cache": provisioned,
      "default/media": bound("media"),
      "default/data-redis-0": localSsd,
      "default/data-redis-1": localSsd,
      "default/data-redis-2": localSsd,
      "default/reports": provisioned,
    },
    workloads: {
      "Pod/default/builder": "running",
      "Pod/default/gallery": "running",
      "StatefulSet/default/redis": "running",
      "Pod/default/reporter": "running",
      "Deployment/default/blog": "running",
    },
    dataLost: [],
  });
});
