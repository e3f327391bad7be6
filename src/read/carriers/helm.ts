import { identityOf, type KubeObject } from "../../model/objects";
import { type Action, alters, removes } from "../../model/resource";
import type { Change } from "../../model/world";
import { isModelled } from "../decode";
import { asObject, asText, dig, type JsonObject } from "../json";
import type { PlanEntry } from "../plan-entry";
import { collectSecrets, collectSensitiveVariables } from "../secrets";
import { changeOf, decodeOrList, type Reading } from "./reading";

interface Version {
  readonly json: unknown;
  readonly object: KubeObject;
}

type Rendered = Map<string, Version>;

/** `helm_release`. Its objects are in the plan only under the provider's `manifest` experiment. */
export function readHelm(entry: PlanEntry, reading: Reading, live: readonly KubeObject[]): Change[] {
  const { resource } = entry;
  const old = render(entry.before, entry, reading);
  const planned = alters(resource.action) ? render(entry.after, entry, reading) : old;
  if (old ?? planned) {
    // Terraform's marks do not survive templating, so whatever could have gone in counts.
    collectSecrets(entry.before, entry.beforeSensitive, reading.secrets);
    collectSecrets(entry.after, entry.afterSensitive, reading.secrets);
    collectSensitiveVariables(reading.configuration, reading.secrets);
  }
  if (entry.after && !planned) {
    const message =
      "a Helm chart is not rendered in the plan; set `experiments = { manifest = true }` on the provider, or pass `helm template` output with --manifests";
    reading.gaps.push({ message, address: resource.address });
    if (alters(resource.action)) reading.unseen.add(resource);
  }
  if (removes(resource.action) && !old && !live.some(({ kind }) => kind === "PersistentVolumeClaim"))
    reading.gaps.push({
      message: "uninstalling a Helm release deletes its claims, and no snapshot shows any",
      address: resource.address,
    });

  const installed: Rendered =
    old ??
    new Map(
      removes(resource.action)
        ? liveClaimsOf(entry, live).map((object) => [identityOf(object), { json: undefined, object }])
        : [],
    );
  const wanted = planned ?? (resource.action === "update" ? installed : undefined);
  return [...new Set([...installed.keys(), ...(wanted?.keys() ?? [])])].flatMap((identity) => {
    const [before, after] = [installed.get(identity), wanted?.get(identity)];
    const action = actionOn(before, after, resource.action);
    const awaitsKind = after?.object.kind !== "Workload" || after.object.apiKind !== "CronJob";
    const isJob = after?.object.kind === "Workload" && after.object.apiKind === "Job";
    return changeOf(resource, action, {
      before: before?.object,
      after: action === "forget" ? before?.object : after?.object,
      waits: entry.after?.wait !== false && awaitsKind && (!isJob || entry.after?.wait_for_jobs === true),
      templates: () => [dig(before?.json, "spec", "template"), dig(after?.json, "spec", "template")],
    });
  });
}

function actionOn(before: Version | undefined, after: Version | undefined, release: Action): Action {
  if (!before) return release === "keep" ? "keep" : "create";
  const isKept = before.object.annotations.get("helm.sh/resource-policy") === "keep";
  if (!after) return isKept ? "forget" : "delete";
  if (removes(release) && !isKept) return "replace";
  return JSON.stringify(before.json) === JSON.stringify(after.json) ? "keep" : "update";
}

function render(values: JsonObject | undefined, { resource }: PlanEntry, { gaps }: Reading): Rendered | undefined {
  let objects: unknown[];
  try {
    objects = Object.values(asObject(JSON.parse(asText(values?.manifest) ?? "")));
  } catch {
    return undefined;
  }
  const rendered: Rendered = new Map();
  for (const json of objects.filter(isModelled)) {
    const object = decodeOrList(json, { resource, namespace: asText(values?.namespace) }, gaps);
    if (object) rendered.set(identityOf(object), { json, object });
  }
  return rendered;
}

function liveClaimsOf({ before }: PlanEntry, live: readonly KubeObject[]): KubeObject[] {
  return live.filter(
    ({ kind, annotations }) =>
      kind === "PersistentVolumeClaim" &&
      annotations.get("meta.helm.sh/release-name") === before?.name &&
      annotations.get("meta.helm.sh/release-namespace") === (asText(before?.namespace) ?? "default"),
  );
}
