import { ADOPTABLE, charted, RELEASE } from "../helm/charts";
import { aws, csiDriver, flagged, helm, live, quiet, updated } from "../support";

const driver = (spec) => ({ ...csiDriver("files.csi.example.com"), spec });
const modes = (...volumeLifecycleModes) => ({ volumeLifecycleModes });
const upgrade = (before, after, stored = { attachRequired: true, ...modes("Persistent"), ...before }) => ({
  plan: [updated(helm(), helm(undefined, { values: ["a: 1"] }))],
  options: charted([driver(before)], [driver(after)]),
  cluster: aws(live(driver(stored), undefined, ADOPTABLE)),
});
const BOTH = modes("Persistent", "Ephemeral");

quiet({
  "a driver's defaults, written out": upgrade({}, { attachRequired: true, ...modes("Persistent") }),
  "a driver's defaults, left out": upgrade({ attachRequired: true, ...modes("Persistent") }, {}),
  "a driver's fsGroupPolicy": upgrade({ attachRequired: false }, { attachRequired: false, fsGroupPolicy: "File" }),
  "modes that a snapshot left out": upgrade(BOTH, BOTH, { attachRequired: true }),
});

flagged("update-refused", {
  "another lifecycle mode": { ...upgrade({}, BOTH), error: RELEASE, says: ["volumeLifecycleModes"] },
  "a mode that goes, where a snapshot left them out": {
    ...upgrade(BOTH, {}, { attachRequired: true }),
    error: RELEASE,
  },
  "attachRequired turned off": { ...upgrade({}, { attachRequired: false }), error: RELEASE },
  "attachRequired back to its default": { ...upgrade({ attachRequired: false }, {}), error: RELEASE },
});
