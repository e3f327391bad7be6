import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api, Json } from "./api";
import { keyOf, PROBE_NAMESPACE, type Mirror } from "./mirror";

const LIMIT_MS = 300_000;

/**
 * Sends a volume, a claim and a pod through the binder, the scheduler and the kubelet, and removes them again.
 * Their queues are first in, first out, so on return they have dealt with all earlier work, however busy the machine.
 */
export async function probe(api: Api, mirror: Mirror, checkStandIns: () => void) {
  const name = `${PROBE_NAMESPACE}-${randomUUID()}`;
  const metadata = { name, namespace: PROBE_NAMESPACE };
  const shared = { accessModes: ["ReadWriteOnce"], storageClassName: name };
  const size = { storage: "1" };
  const reaches = async (object: Json, phase: string | undefined) => {
    const deadline = Date.now() + LIMIT_MS;
    while (mirror.get(object.kind, keyOf(object))?.status.phase !== phase) {
      checkStandIns();
      if (Date.now() > deadline) throw new Error(`The control plane no longer deals with a new ${object.kind}`);
      await sleep(50);
    }
  };
  const create = async (object: Json, phase: string) => {
    const created = await api.create(object);
    await reaches(created, phase);
    return created;
  };

  const volumeSpec = { ...shared, capacity: size, hostPath: { path: "/mnt/probe" } };
  const volume = await create({ kind: "PersistentVolume", metadata: { name }, spec: volumeSpec }, "Available");
  const claimSpec = { ...shared, resources: { requests: size } };
  const claim = await create({ kind: "PersistentVolumeClaim", metadata, spec: claimSpec }, "Bound");
  const podSpec = { containers: [{ name: "probe", image: "probe" }], tolerations: [{ operator: "Exists" }] };
  const pod = await create({ kind: "Pod", metadata, spec: podSpec }, "Running");
  for (const object of [pod, claim, volume]) {
    await api.delete(object);
    await reaches(object, undefined);
  }
}
