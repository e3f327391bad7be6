import { designClass } from "./design";
import { claimResources, claims, classes, onOne, scalable, SIZES, volumes, workloads } from "./setup";
import type { Claim, Edit, Setup } from "./setup";
import { addConsumer, MODES, selectNodes } from "./twists";

function removeClaim(claim: Claim, setup: Setup) {
  setup.claims = setup.claims.filter((other) => other !== claim);
  for (const workload of setup.workloads) workload.mounts = workload.mounts.filter((mount) => mount !== claim.mount);
}

function removeWorkloads(setup: Setup) {
  setup.workloads = [];
  setup.claims = claimResources(setup);
}

const resize = (sizes: (index: number) => string[]) =>
  onOne(claims, (claim, { random }) => (claim.size = random.pick(sizes(SIZES.indexOf(claim.size)))));

/** What a second apply does to a set-up that came up. */
export const CHANGES: Record<string, [weight: number, edit: Edit]> = {
  "new image": [12, onOne(workloads, (workload) => (workload.image = "app:2"))],
  "move pods": [3, selectNodes],
  scale: [
    9,
    onOne(scalable, (workload, { random }) => {
      workload.replicas = random.pick([0, 1, 2, 3].filter((replicas) => replicas !== workload.replicas));
    }),
  ],
  "add consumer": [2, addConsumer],

  grow: [7, resize((index) => SIZES.slice(Math.min(index + 1, SIZES.length - 1)))],
  shrink: [3, resize((index) => SIZES.slice(0, Math.max(index, 1)))],
  "change modes": [1, onOne(claims, (claim, { random }) => (claim.modes = random.pick(MODES)))],
  "change selector": [2, onOne(claims, (claim) => (claim.tier = claim.tier ? undefined : claim.mount))],
  "change class": [
    3,
    onOne(claims, (claim, draft) => {
      const { setup, cluster } = draft;
      const next = designClass(`${setup.name}-next-${setup.classes.length}`, cluster.drivers[0], draft);
      setup.classes.push(next);
      Object.assign(claim, { className: next.name, classByAnnotation: false });
    }),
  ],
  "rename with moved": [
    3,
    onOne(claimResources, (claim) => Object.assign(claim, { movedFrom: claim.mount, label: `${claim.mount}_new` })),
  ],
  "rename without moved": [2, onOne(claimResources, (claim) => (claim.label = `${claim.mount}_new`))],
  "rename object": [
    3,
    onOne(claimResources, (claim, { random }) => {
      Object.assign(claim, { name: `${claim.mount}-new`, createBeforeDestroy: random.chance(0.5) });
    }),
  ],

  "change reclaim policy": [1, onOne(classes, (own) => (own.retain = !own.retain))],
  "change binding mode": [1, onOne(classes, (own) => (own.late = !own.late))],
  "change volume size": [1, onOne(volumes, (volume, { random }) => (volume.size = random.pick(SIZES)))],

  "remove volume": [1, onOne(volumes, (volume, { setup }) => setup.volumes.splice(setup.volumes.indexOf(volume), 1))],
  "remove claim": [3, onOne(claims, (claim, { setup }) => removeClaim(claim, setup))],
  "remove workloads": [3, onOne(workloads, (_, { setup }) => removeWorkloads(setup))],
  "remove all": [3, ({ setup }) => (setup.removed = true)],
};
