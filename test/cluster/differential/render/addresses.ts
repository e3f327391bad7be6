import type { Setup } from "../generate/setup";
import { block, Expression, type Body } from "./hcl";

export const TYPES = {
  Namespace: "kubernetes_namespace_v1",
  ResourceQuota: "kubernetes_resource_quota_v1",
  LimitRange: "kubernetes_limit_range_v1",
  StorageClass: "kubernetes_storage_class_v1",
  PersistentVolume: "kubernetes_persistent_volume_v1",
  PersistentVolumeClaim: "kubernetes_persistent_volume_claim_v1",
  Pod: "kubernetes_pod_v1",
  Job: "kubernetes_job_v1",
  Deployment: "kubernetes_deployment_v1",
  StatefulSet: "kubernetes_stateful_set_v1",
};

type Kind = keyof typeof TYPES;

/** Every resource's name starts with its set-up's, which is how a plan is cut down to one. */
const labelOf = ({ name }: Setup, label: string) =>
  (label.startsWith(name) ? label : `${name}_${label}`).replaceAll("-", "_");

export const address = (setup: Setup, kind: Kind, label = setup.name) =>
  new Expression(`${TYPES[kind]}.${labelOf(setup, label)}`);

export const nameOf = (setup: Setup, kind: Kind, label = setup.name) =>
  new Expression(`${address(setup, kind, label).text}.metadata[0].name`);

export const resource = (setup: Setup, kind: Kind, label: string, body: Body) =>
  block(`resource "${TYPES[kind]}" "${labelOf(setup, label)}"`, body);
