import { disagreement, volumeNameFix } from "./support/matching";
import { at, defineRule } from "./support/rule";
import { chainOf } from "./support/scheduling";
import { classNamed, named, will } from "./support/words";

export const staticVolumeBypassed = defineRule({
  id: "static-volume-bypassed",
  summary: "A claim gets a new, empty volume while the one declared for it stays unused",
  severity: "warning",
  causes: {
    "volume-bypassed": ({ site, volume, given, mismatches }, problem) => {
      const all = mismatches.map((mismatch) => disagreement(mismatch, site, given.name, volume));
      return {
        at: all[0]?.at ?? at(site.claim, "spec", "volumeName"),
        message: `${named(site)} ${will(problem)} get a new, empty volume from ${classNamed(given)}, and leave ${named(volume)} unused`,
        notes:
          all.length > 0
            ? all.map(({ note }) => note)
            : [
                "the class provisions a volume whenever the declared one is not there yet, or is out of the chosen node's reach",
              ],
        fixes:
          all.length > 0
            ? all.map(({ fix }) => fix)
            : [
                site.maker
                  ? { text: "give the volumes and the template a class that provisions nothing" }
                  : volumeNameFix(site.claim, "name the volume, so that the claim waits for it", volume.name),
              ],
        chain: chainOf("volume", { workload: site.maker, claim: site, volume: volume.name }),
      };
    },
  },
});
