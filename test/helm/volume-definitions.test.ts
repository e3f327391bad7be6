import { stringify } from "yaml";
import {
  aws,
  bound,
  claim,
  csi,
  csiDriver,
  deleted,
  flagged,
  helm,
  kubectl,
  live,
  namespace,
  quiet,
  replaced,
  typed,
  updated,
} from "../support";
import { charted, RELEASE, rendering } from "./charts";

const TOPOLVM = "topolvm.io";
const definition = (name = `logicalvolumes.${TOPOLVM}`, annotations?) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name, annotations },
  spec: { group: name.replace(/^\w+\./, ""), names: { kind: "Record" } },
});
const KEEP = { "helm.sh/resource-policy": "keep" };
const on = (driver) => aws(bound(claim(), { source: csi(driver, "one"), reclaim: "Retain", on: undefined }));
const cluster = on(TOPOLVM);
const UPGRADE = [updated(helm(), helm(undefined, { values: ["a: 1"] }))];
const renamed = (chart, values = {}, rest?) => [
  replaced(...["old", "new"].map((name) => helm(undefined, { name, chart, values: [stringify(values)], ...rest }))),
];
const ZFS = "zfs.csi.openebs.io";
const installedIn = (home, driver = ZFS) => [
  on(driver),
  live(csiDriver(driver), undefined, { annotations: { "meta.helm.sh/release-namespace": home } }),
];
const without = (name) => [deleted({ ...typed(namespace(name)), name: "home" })];
const HOME = "kubernetes_namespace_v1.home";
const LOST = { lost: { data: "certain" } };

/** The chart makes the definition only where `lookup` does not find it. */
const ifAbsent = (json) => ({
  renderings: ["installed", "planned"].flatMap((revision) => [
    rendering(revision, [json]),
    rendering(revision, [], { probe: "lookup" }),
  ]),
});

quiet({
  "an upgrade that keeps the definition": { plan: UPGRADE, options: charted([definition()], [definition()]), cluster },
  "an uninstall that keeps it": { plan: [deleted(helm())], options: charted([definition(undefined, KEEP)]), cluster },
  "another definition of the driver": { plan: [deleted(kubectl(definition(`nodes.${TOPOLVM}`)))], cluster },
  "that of a driver with no volume": { plan: [deleted(kubectl(definition()))], cluster: on("zfs.csi.openebs.io") },
  "another namespace than the driver's": { plan: without("shop"), cluster: installedIn("storage") },
  "the namespace of a driver whose records have none": {
    plan: without("storage"),
    cluster: installedIn("storage", TOPOLVM),
  },
  "one that is left to a lookup, and kept": { plan: UPGRADE, options: ifAbsent(definition(undefined, KEEP)), cluster },
  "a chart that is not rendered, whose values keep it": {
    plan: renamed("topolvm", { crd: { annotations: KEEP } }),
    cluster,
    apply: "unknown",
    lost: {},
  },
});

flagged("data-loss", {
  "an uninstall": { plan: [deleted(helm())], options: charted([definition()]), cluster, error: RELEASE, ...LOST },
  "a renamed release, which makes the definition again": {
    plan: renamed("app"),
    options: charted([definition()], [definition()]),
    cluster,
    error: RELEASE,
    ...LOST,
  },
  "an upgrade that drops it": {
    plan: UPGRADE,
    options: charted([definition()], []),
    cluster,
    error: RELEASE,
    says: ["kubectl annotate crd logicalvolumes.topolvm.io"],
    ...LOST,
  },
  "a manifest": {
    plan: [deleted({ ...kubectl(definition("lvmvolumes.local.openebs.io")), name: "crd" })],
    cluster: on("local.csi.openebs.io"),
    error: "kubectl_manifest.crd",
    ...LOST,
  },
  "the namespace that the driver's release is in": {
    plan: without("storage"),
    cluster: installedIn("storage"),
    error: HOME,
    says: ["Namespace `storage` is deleted"],
    ...LOST,
  },
  "Longhorn's usual namespace": {
    plan: without("longhorn-system"),
    cluster: on("driver.longhorn.io"),
    error: HOME,
    ...LOST,
  },
  "a chart that makes it only while it is absent": {
    plan: UPGRADE,
    options: ifAbsent(definition()),
    cluster,
    warning: RELEASE,
    lost: { data: "possible" },
  },
  "TopoLVM's chart, not rendered": { plan: renamed("topolvm"), cluster, error: RELEASE, ...LOST },
  "Longhorn's, without the hook that would refuse": {
    plan: renamed("longhorn", {}, { disable_webhooks: true }),
    cluster: on("driver.longhorn.io"),
    error: RELEASE,
    ...LOST,
  },
});
