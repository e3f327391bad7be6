import { expect, it } from "vitest";
import { readTerraformPlan } from "../../src/terraform";
import { readOrder } from "../../src/terraform/plan/order";
import { charted, RELEASE } from "../helm/charts";
import {
  awsOn,
  CLASS,
  csiDriver,
  deleted,
  dependent,
  deployment,
  EBS,
  flagged,
  helm,
  kept,
  planOf,
  quiet,
  resource,
  storageClass,
  updated,
} from "../support";
import { AKS, aksCluster, aksNodes, eksNodes } from "../support/pools";

const ADD_ON = "aws_eks_addon.ebs";
const addOn = (rest?) =>
  resource("aws_eks_addon", "ebs", { cluster_name: "main", addon_name: "aws-ebs-csi-driver", ...rest });
/** Its block stays, as with `count = 0`. */
const dropped = (rest?) => deleted(addOn(rest), { written: {} });
const OBJECTS = [
  csiDriver(EBS),
  deployment({ name: "ebs-csi-controller", mounts: [] }),
  storageClass({ name: "ebs-csi-default-sc" }),
];
const installing = (objects, nodes = eksNodes()) => ({
  cluster: awsOn(nodes, objects),
  options: charted(undefined, objects),
});
const ORDERED = dependent(helm(), ADD_ON);
const switchedOff = updated(aksCluster(), aksCluster({ storage_profile: [{ file_driver_enabled: false }] }));
const ON_AKS = installing([csiDriver("file.csi.azure.com")], aksNodes("system"));

quiet({
  "the add-on goes first": { plan: [dropped(), ORDERED], ...installing(OBJECTS), apply: "succeeds" },
  "the setting is switched off first": { plan: [switchedOff, dependent(helm(), AKS)], ...ON_AKS, apply: "succeeds" },
});

flagged("already-exists", {
  "nothing orders the removal": {
    plan: [dropped(), helm()],
    ...installing([csiDriver(EBS)]),
    warning: RELEASE,
    apply: "at-risk",
    says: [ADD_ON, "race"],
  },
  "the setting is switched off afterwards": {
    plan: [dependent(switchedOff, RELEASE), helm()],
    ...ON_AKS,
    error: RELEASE,
    says: ["only after"],
  },
  "the add-on is preserved": {
    plan: [dropped({ preserve: true }), ORDERED],
    ...installing([csiDriver(EBS)]),
    error: RELEASE,
  },
  "the add-on stays": { plan: [kept(addOn()), ORDERED], ...installing([csiDriver(EBS)]), error: RELEASE },
  "a class of the driver that is not the add-on's": {
    plan: [dropped(), dependent(storageClass(), ADD_ON)],
    cluster: awsOn(eksNodes(), storageClass()),
    error: CLASS,
  },
  "another driver's object": {
    plan: [dropped(), ORDERED],
    ...installing([csiDriver(EBS), csiDriver("efs.csi.aws.com")]),
    error: RELEASE,
    says: ["efs.csi.aws.com"],
  },
});

it("orders a release after the cluster that its provider is configured from", () => {
  const isOrdered = (references) => {
    const json = planOf([switchedOff, helm()]);
    json.configuration.provider_config.helm.expressions = { kubernetes: [{ host: { references } }] };
    const plan = readTerraformPlan(json, undefined);
    const [release, cluster] = [RELEASE, AKS].flatMap(
      (address) => plan.entries.all.find((entry) => entry.resource.address === address)?.resource ?? [],
    );
    return readOrder(plan).providerDependsOn(release, cluster);
  };
  expect([isOrdered([`${AKS}.fqdn`, AKS]), isOrdered([])]).toEqual([true, false]);
});
