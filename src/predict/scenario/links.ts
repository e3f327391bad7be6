import { NONE } from "../../model/collections";
import { type Claim, keyOf, type Volume } from "../../model/objects";
import { hasStorage, ordinalsOf, type Pod, templateClaimName, type Workload } from "../../model/workload";
import type { Cluster } from "../cluster/cluster";
import { type Slot, slotIn, versionsOf } from "../cluster/inventory";
import { mountKey } from "../cluster/live-pods";
import { formsOf } from "../cluster/volume-pool";
import { Partition } from "./partition";

export interface Members {
  readonly claims: Slot<Claim>[];
  readonly volumes: Slot<Volume>[];
  readonly workloads: Slot<Workload>[];
  readonly pods: Pod[];
}

/** Joins the objects that can change each other's fate: by binding, by mounting, or by being the same. */
export class Links {
  readonly partition = new Partition();
  readonly pods = new Set<Pod>();
  /** Claims and workloads that may take any of several volumes, or compete for one. */
  readonly seekers = new Set<Slot>();
  /** Workloads that make a claim which is known by name beforehand. */
  readonly expected = new Set<Slot>();
  private readonly joinedLists = new Set<readonly Volume[]>();

  constructor(
    private readonly cluster: Cluster,
    private readonly mostReplicas: number,
  ) {
    const { claims, volumes, workloads } = cluster.inventory;
    // Mounts come first: they give a slot to each claim that is only known by name.
    for (const slot of workloads.values()) for (const workload of versionsOf(slot)) this.linkMounts(slot, workload);
    for (const slot of workloads.values()) for (const workload of versionsOf(slot)) this.linkTemplates(slot, workload);
    for (const slot of claims.values()) this.linkClaim(slot);
    for (const slot of volumes.values())
      for (const volume of formsOf(slot)) {
        const claim = volume.claimRef && claims.get(keyOf(volume.claimRef));
        if (claim) this.want(claim, volume);
      }
  }

  /** Brings a workload's live pods along. */
  adoptPods(slot: Slot<Workload>): void {
    if (slot.current) for (const pod of this.cluster.livePods.ownedBy(slot.current)) this.addPod(slot, pod);
  }

  addPod(member: unknown, pod: Pod): void {
    this.partition.join(member, pod);
    this.pods.add(pod);
  }

  private linkMounts(slot: Slot<Workload>, workload: Workload): void {
    const { inventory, livePods } = this.cluster;
    if (hasStorage(workload)) this.adoptPods(slot);
    for (const volume of workload.pod.volumes) {
      const key = mountKey(volume, workload.namespace, workload.name);
      if (volume.type === "claim") this.partition.join(slot, slotIn(inventory.claims, key));
      else if (volume.type === "disk") {
        this.partition.join(slot, key);
        for (const pod of livePods.mounting(key)) this.addPod(slot, pod);
      } else {
        this.linkVolumes(slot, volume.template);
        this.linkMade(slot, key);
        for (const pod of livePods.ownedBy(workload)) this.linkMade(slot, mountKey(volume, pod.namespace, pod.name));
      }
    }
  }

  private linkTemplates(slot: Slot<Workload>, set: Workload): void {
    for (const template of set.claimTemplates) {
      this.linkVolumes(slot, template);
      for (const ordinal of ordinalsOf(set, this.mostReplicas))
        this.linkMade(slot, `${set.namespace}/${templateClaimName(template, set, ordinal)}`);
    }
  }

  /** A claim that a controller makes may exist already, or have a volume waiting for it. */
  private linkMade(slot: Slot<Workload>, key: string): void {
    const existing = this.cluster.inventory.claims.get(key);
    const reserved = this.cluster.pool.reservedFor(key);
    if (!existing && reserved.length === 0) return;
    this.expected.add(slot);
    if (existing) this.partition.join(slot, existing);
    for (const volume of reserved) this.want(slot, volume);
  }

  private linkClaim(slot: Slot<Claim>): void {
    for (const claim of versionsOf(slot)) this.linkVolumes(slot, claim);
    for (const pod of this.cluster.livePods.mounting(slot.key)) this.addPod(slot, pod);
  }

  private linkVolumes(slot: Slot, claim: Claim): void {
    const { inventory, classes, pool } = this.cluster;
    if (claim.volumeName) {
      const named = inventory.volumes.get(claim.volumeName);
      for (const volume of named ? formsOf(named) : NONE) this.want(slot, volume);
      if (named && claim !== slot.current) this.seekers.add(slot);
      return;
    }
    for (const className of classes.possibleNames(claim)) {
      const candidates = pool.candidates(claim, className);
      if (candidates.length === 0) continue;
      this.seekers.add(slot);
      // The volumes of a shared list are joined once, and after that any one of them stands for all.
      for (const volume of this.joinedLists.has(candidates) ? candidates.slice(0, 1) : candidates)
        this.want(slot, volume);
      if (candidates.length > 1) this.joinedLists.add(candidates);
    }
  }

  private want(slot: Slot, volume: Volume): void {
    this.partition.join(slot, this.cluster.inventory.slotOf(volume));
    this.cluster.pool.wanted.add(volume);
  }
}
