import type { DriverRemoval } from "../model/node-changes";
import { show } from "../model/unknown";
import { advice, type Remedy } from "./remedy";
import { atResource, defineRule } from "./support/rule";
import { claimsNamed, code, codes, listed, named, will } from "./support/words";

function whatGoes(driver: string, nodePlugin: DriverRemoval["nodePlugin"]): string {
  if (!nodePlugin) return `the driver ${code(driver)} is removed`;
  const { nodes, evicted } = nodePlugin;
  if (evicted) return `the node plugin of the driver ${code(driver)} will not run where the evicted pods go`;
  const from = nodes ? ` from ${nodes.length > 1 ? "nodes" : "node"} ${codes(nodes.map(show))}` : "";
  return `the node plugin of the driver ${code(driver)} is removed${from}`;
}

function remediesOf({ resource, nodePlugin, rival }: DriverRemoval): Remedy[] {
  if (nodePlugin) return [advice("keep the node plugin on every node whose pods mount the driver's volumes")];
  if (rival) return [advice(`add a \`moved\` block to ${code(rival.address)}`)];
  const keep = advice("keep the driver until its volumes are gone, or install it in another way in the same apply");
  const preserve = advice("to manage it yourself from now on, first apply `preserve = true`, which leaves it running");
  return resource?.type === "aws_eks_addon" ? [keep, preserve] : [keep];
}

export const driverRemoved = defineRule({
  id: "driver-removed",
  summary: "The apply removes a CSI driver that existing volumes need",
  severity: "error",
  causes: {
    "driver-removed": ({ driverRemoval, claims, evicted }, problem) => {
      const { driver, resource, path = [], nodePlugin } = driverRemoval;
      return {
        at: resource && atResource(resource, ...path),
        message: `${claimsNamed(claims)} ${will(problem)} be stranded: ${whatGoes(driver, nodePlugin)}`,
        notes: [
          nodePlugin
            ? `a node mounts and unmounts its volumes only while DaemonSet ${code(show(nodePlugin.name))} has a pod there`
            : "without it, no volume of its kind can be attached, mounted, unmounted, grown or deleted",
          evicted.length > 0
            ? `pods of ${listed(evicted.map(named))} lose their nodes in this apply, and cannot start again`
            : "a running pod keeps its mount, and cannot start again once it stops",
        ],
        symptom: `FailedMount: driver name ${driver} not found in the list of registered CSI drivers`,
        remedies: remediesOf(driverRemoval),
        atMost: evicted.length > 0 ? "error" : "warning",
      };
    },
  },
});
