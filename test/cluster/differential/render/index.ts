import { claimResources, type Setup } from "../generate/setup";
import { nameOf, resource } from "./addresses";
import { map } from "./hcl";
import { renderClaim, renderClass, renderVolume } from "./storage";
import { renderWorkload } from "./workload";

/** A set-up as a Terraform file. */
export function render(setup: Setup): string {
  const { name, quota, limit } = setup;
  if (setup.removed) return "# Everything was removed.\n";
  const metadata = { name, namespace: nameOf(setup, "Namespace") };
  const range = limit && { type: "PersistentVolumeClaim", [limit.bound]: map({ storage: limit.size }) };
  const blocks = [
    resource(setup, "Namespace", name, { metadata: { name } }),
    ...(quota ? [resource(setup, "ResourceQuota", name, { metadata, spec: { hard: map(quota) } })] : []),
    ...(range ? [resource(setup, "LimitRange", name, { metadata, spec: { limit: range } })] : []),
    ...setup.classes.map((own) => renderClass(setup, own)),
    ...setup.volumes.map((volume) => renderVolume(setup, volume)),
    ...claimResources(setup).flatMap((claim) => renderClaim(setup, claim)),
    ...setup.workloads.map((workload) => renderWorkload(setup, workload)),
  ];
  return `${blocks.join("\n\n")}\n`;
}
