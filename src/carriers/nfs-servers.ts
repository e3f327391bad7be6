// A provisioner that is itself the NFS server holds the data of its volumes, in the folder that it exports.
import { NFS_SERVER } from "../catalog/storage-systems";
import { immutableChangeOf } from "../kinds/patch";
import { removes } from "../model/resource";
import type { Uninstall } from "../model/storage-systems";
import { asArray, asText, dig } from "../util/json";
import type { RawChange } from "./carrier";
import type { Release } from "./helm/release";

type Subject = Pick<Uninstall, "resource" | "driver">;

function ending(subject: Subject, isEphemeral: boolean, server: Uninstall["server"]): Uninstall {
  return { ...subject, system: NFS_SERVER.name, outcome: isEphemeral ? "erases" : "abandons", server };
}

/** The apply updates or removes such a server. */
export function isNfsServer({ action, sent, before }: RawChange): boolean {
  return (action === "update" || removes(action)) && serverIn(sent ?? before) !== undefined;
}

/** What the change of a workload does to the volumes that it serves. */
export function serverEndedBy(change: RawChange): Uninstall | undefined {
  const { origin, action, delivery } = change;
  const { resource } = origin;
  const server = serverIn(change.sent ?? change.before);
  if (!server || resource.deposed || dig(change.before, "spec", "replicas") === 0) return undefined;
  const subject = { resource, driver: server.provisioner };
  if (action === "update")
    return server.isEphemeral && endsPods(change) ? ending(subject, true, "restarted") : undefined;
  // The volumes name the address of its Service, which goes with a release, and outlasts a workload that is made anew.
  const keepsAddress = action !== "delete" && !delivery.sequence;
  return server.isEphemeral || !keepsAddress ? ending(subject, server.isEphemeral, "removed") : undefined;
}

/** The same from the values of a release of its chart that is not rendered. */
export function serverEndedByValues(release: Release): Uninstall | undefined {
  const { resource } = release.entry;
  const values = release.valuesOf("installed");
  if (!values) return undefined;
  const subject = { resource, driver: NFS_SERVER.provisionerOf(release.nameOf("installed").name, values) };
  const isEphemeral = !dig(values, ...NFS_SERVER.persistedBy.split("."));
  if (removes(resource.action)) return ending(subject, isEphemeral, "removed");
  return resource.action === "update" && isEphemeral ? ending(subject, true, "perhaps-restarted") : undefined;
}

function serverIn(workload: unknown): { provisioner: string; isEphemeral: boolean } | undefined {
  const pod = dig(workload, "spec", "template", "spec");
  for (const container of asArray(dig(pod, "containers"))) {
    const mount = asArray(dig(container, "volumeMounts")).find((each) => dig(each, "mountPath") === NFS_SERVER.folder);
    if (!mount) continue;
    const [provisioner] = asArray(dig(container, "args")).flatMap(
      (argument) => NFS_SERVER.argument.exec(asText(argument) ?? "")?.[1] ?? [],
    );
    const volume = asArray(dig(pod, "volumes")).find((each) => dig(each, "name") === dig(mount, "name"));
    if (provisioner) return { provisioner, isEphemeral: dig(volume, "emptyDir") !== undefined };
  }
  return undefined;
}

function endsPods({ after, patch, delivery }: RawChange): boolean {
  // An update that the API server refuses leaves the pod alone.
  const refusal = patch && immutableChangeOf(patch, after);
  if (refusal && !refusal.restsOn) return false;
  const rolls = dig(after, "spec", "updateStrategy", "type") !== "OnDelete" && dig(after, "spec", "paused") !== true;
  return (delivery.rollsOut && rolls) || delivery.recreatesPods === true || dig(after, "spec", "replicas") === 0;
}
