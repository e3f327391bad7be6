import { aws, bound, claim, deleted, flagged, helm, quiet, replaced, updated } from "../support";
import { charted, RELEASE } from "./charts";

const PROVISIONER = "cluster.local/chart-nfs-server-provisioner";
const server = ({ image = "server:1", isPersistent = false, ...spec } = {}) => ({
  apiVersion: "apps/v1",
  kind: "StatefulSet",
  metadata: { name: "server", namespace: "default" },
  spec: {
    selector: { matchLabels: { app: "server" } },
    template: {
      metadata: { labels: { app: "server" } },
      spec: {
        containers: [
          {
            name: "main",
            image,
            args: [`-provisioner=${PROVISIONER}`],
            volumeMounts: [{ name: "files", mountPath: "/export" }],
          },
        ],
        volumes: [
          { name: "files", ...(isPersistent ? { persistentVolumeClaim: { claimName: "disk" } } : { emptyDir: {} }) },
        ],
      },
    },
    ...spec,
  },
});
const servedBy = (provisioner) =>
  aws(
    bound(claim({ name: "disk", class: "gp3" })),
    bound(claim({ class: "nfs" }), {
      source: { nfs: { server: "10.0.0.1", path: "/export/one" } },
      annotations: { "pv.kubernetes.io/provisioned-by": provisioner },
      on: undefined,
    }),
  );
const cluster = (set = server()) => [
  servedBy(PROVISIONER),
  // As in a snapshot, which keeps no containers.
  { ...set, spec: { ...set.spec, template: { metadata: set.spec.template.metadata, spec: {} } } },
];
const chart = (settings?) => helm(undefined, { chart: "nfs-server-provisioner", wait: false, ...settings });
const UPGRADE = [updated(chart(), chart({ values: ["a: 1"] }))];
const upgrade = (before, after) => ({ plan: UPGRADE, options: charted([before], [after]), cluster: cluster(before) });
const uninstall = (set) => ({ plan: [deleted(helm())], options: charted([set]), cluster: cluster(set) });

quiet({
  "a server that holds no volume": { ...uninstall(server()), cluster: servedBy("cluster.local/other") },
  "an upgrade that leaves the pod": upgrade(server(), server({ revisionHistoryLimit: 3 })),
  "an upgrade that waits for the pod's deletion": upgrade(
    server(),
    server({ image: "server:2", updateStrategy: { type: "OnDelete" } }),
  ),
  "a restart of a server with a claim": upgrade(
    server({ isPersistent: true }),
    server({ isPersistent: true, image: "server:2" }),
  ),
});

flagged("data-loss", {
  "an uninstall": { ...uninstall(server()), error: RELEASE, says: ["default/data", "emptyDir"] },
  "an uninstall of a server with a claim": { ...uninstall(server({ isPersistent: true })), warning: RELEASE },
  "a restart": { ...upgrade(server(), server({ image: "server:2" })), error: RELEASE },
  "a scale to zero": { ...upgrade(server(), server({ replicas: 0 })), error: RELEASE },
  "a reinstall": {
    plan: [replaced(chart())],
    options: charted([server()], [server()]),
    cluster: cluster(),
    error: RELEASE,
  },
  "an uninstall, not rendered": { plan: [deleted(chart())], cluster: cluster(), error: RELEASE },
  "an upgrade, not rendered": { plan: UPGRADE, cluster: cluster(), warning: RELEASE },
});
