import { AZURE_DISK, CINDER, EBS, EFS, GCE_PD, LOCAL_PATH, MINIKUBE, NFS, type ClusterSpec } from "../../harness";
import { Random } from "../../harness/random";

export const TAINT = { key: "dedicated", value: "batch", effect: "NoSchedule" };

const FLAVOURS = [
  { driver: EBS, zones: ["eu-west-1a", "eu-west-1b", "eu-west-1c"], extra: EFS },
  { driver: GCE_PD, zones: ["europe-west1-b", "europe-west1-c"], extra: NFS },
  { driver: CINDER, zones: ["az1", "az2"], extra: NFS },
  { driver: LOCAL_PATH, zones: [], extra: NFS },
  { driver: AZURE_DISK, zones: ["westeurope-1", "westeurope-2", "westeurope-3"], extra: NFS },
  { driver: EBS, zones: ["us-east-1a", "us-east-1b"], extra: LOCAL_PATH },
  { driver: MINIKUBE, zones: [], extra: NFS },
];

/** Batches take the flavours in turn, so that a short run meets different ones. The rest is chance. */
export function generateCluster(seed: string, batch: number): ClusterSpec {
  const random = new Random(`${seed}:cluster`);
  const { driver, zones, extra } = FLAVOURS[batch % FLAVOURS.length];
  const count = driver === MINIKUBE ? 1 : random.pick([2, 3, 3, 4, 5]);
  const tainted = count > 2 && random.chance(0.7) ? count - 1 : undefined;
  const nodes = Array.from({ length: count }, (_, index) => ({
    name: `node-${index}`,
    zone: zones[index % zones.length],
    labels: { pool: index === tainted ? "batch" : random.pick(["general", "general", "fast"]) },
    taints: index === tainted ? [TAINT] : undefined,
  }));
  const late = driver === LOCAL_PATH || (driver !== MINIKUBE && random.chance(0.8));
  const shipped = {
    name: "shipped",
    provisioner: driver,
    isDefault: random.chance(0.7),
    volumeBindingMode: late ? "WaitForFirstConsumer" : "Immediate",
    allowVolumeExpansion: zones.length > 0 && random.chance(0.7),
  } as const;
  const cinder = {
    volumeZones: random.pick([zones, zones, [...zones, "nova"], ["nova"]]),
    ignoreVolumeAz: random.chance(0.4),
  };
  return {
    seed,
    nodes,
    drivers: random.chance(0.75) ? [driver, extra] : [driver],
    classes: [shipped],
    cinder: driver === CINDER ? cinder : undefined,
  };
}

export const zonesOf = ({ nodes }: ClusterSpec) => [...new Set(nodes.flatMap(({ zone }) => zone ?? []))];

export const openNodes = ({ nodes }: ClusterSpec) => nodes.filter(({ taints }) => !taints);

export const hasDefaultClass = ({ classes }: ClusterSpec) => classes.some(({ isDefault }) => isDefault);
