import { classMissingEvent, disagreement, NO_CLASS_EVENT } from "./support/matching";
import { at, defineRule } from "./support/rule";
import { chainOf, rejectionEvent } from "./support/scheduling";
import { named } from "./support/words";

export const volumeMismatch = defineRule({
  id: "volume-mismatch",
  summary: "A claim and the volume meant for it disagree on size, class, modes, labels or reservation",
  severity: "error",
  causes: {
    "volume-mismatch": ({ site, volume, given, mismatches, isBound }) => {
      const all = mismatches.map((mismatch) => disagreement(mismatch, site, given?.name ?? "", volume));
      const refusal = all.find(({ event }) => event)?.event;
      const byName =
        refusal && !mismatches.includes("reserved")
          ? `VolumeMismatch: Cannot bind to requested volume "${volume.name}": ${refusal}`
          : `FailedBinding: volume "${volume.name}" already bound to a different claim.`;
      const bySearch = given?.late
        ? rejectionEvent("no-volume")
        : !given?.name
          ? NO_CLASS_EVENT
          : given.storageClass
            ? undefined
            : classMissingEvent(given.name);
      return {
        at: all[0]?.at ?? at(site.claim),
        message: isBound
          ? `${named(site)} binds to ${named(volume)} unchecked, and its pod may never start`
          : `${named(site)} cannot bind to ${named(volume)}`,
        notes: all.map(({ note }) => note),
        symptom: isBound ? undefined : site.claim.volumeName ? byName : bySearch,
        fixes: all.map(({ fix }) => fix),
        chain: chainOf("volume", { workload: site.maker, claim: site, volume: volume.name }),
      };
    },
  },
});
