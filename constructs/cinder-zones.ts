import { Fn, Op, type Precondition, Token } from "cdktf";
import { asList, isKnown, type PropChecks } from "./prop-checks";

interface CinderZones {
  readonly zones: readonly string[];
  readonly volumeZones: readonly string[];
  readonly ignoreVolumeAz?: boolean;
}

export interface CinderPlacement {
  /** The one zone in which to make every volume. Absent when each is made in its node's zone. */
  readonly volumeZone?: string;
  /** Makes Terraform compare the zones, where tokens keep synth from doing so. */
  readonly precondition?: Precondition;
}

const PROBLEM = "a volume is made in its node's zone, and only nodes in a volume's zone may mount it";
const WAY_OUT =
  "Keep to zones that both lists have, or set `ignore-volume-az = true` in the driver's cloud.conf and pass `ignoreVolumeAz: true`";

/** Where Cinder must make volumes so that nodes in the compute zones can mount them. */
export function placeCinderVolumes(check: PropChecks, props: CinderZones): CinderPlacement {
  check.zones("volumeZones", props.volumeZones);
  const [zones, volumeZones] = [asList(props.zones), asList(props.volumeZones)];
  const known = isKnown(zones) && isKnown(volumeZones);
  const lacking = zones.filter((zone) => !volumeZones.includes(zone));
  if (check.flag("ignoreVolumeAz", props.ignoreVolumeAz))
    return known && lacking.length === 0 ? {} : { volumeZone: firstOf(volumeZones) };
  if (lacking.length === 0) return {};
  if (known)
    check.refuse("volumeZones", volumeZones, `it lacks the compute zone ${lacking.join(", ")}: ${PROBLEM}`, WAY_OUT);
  // Not `== 0`: CDKTF writes a zero operand as `undefined`.
  const condition = Op.lt(Fn.lengthOf(Fn.setsubtract(zones, volumeZones)), 1);
  return {
    precondition: {
      condition: Token.asString(condition),
      errorMessage: `\`volumeZones\` lacks one of \`zones\`: ${PROBLEM}. ${WAY_OUT}.`,
    },
  };
}

function firstOf(zones: readonly string[]): string | undefined {
  return Token.isUnresolved(zones) ? Token.asString(Fn.element(zones, 0)) : zones[0];
}
