resource "kubernetes_namespace_v1" "s1775" {
  metadata {
    name = "s1775"
  }
}

resource "kubernetes_storage_class_v1" "s1775_logs" {
  metadata {
    name = "s1775-logs"
  }
  storage_provisioner = "ebs.csi.aws.com"
  volume_binding_mode = "WaitForFirstConsumer"
  allow_volume_expansion = false
  allowed_topologies {
    match_label_expressions {
      key = "topology.kubernetes.io/zone"
      values = ["eu-west-1b"]
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "s1775_data" {
  metadata {
    name = "data"
    namespace = kubernetes_namespace_v1.s1775.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    resources {
      requests = { "storage" = "5Gi" }
    }
  }
  wait_until_bound = false
}

resource "kubernetes_persistent_volume_claim_v1" "s1775_logs" {
  metadata {
    name = "logs"
    namespace = kubernetes_namespace_v1.s1775.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.s1775_logs.metadata[0].name
    resources {
      requests = { "storage" = "5Gi" }
    }
  }
}

resource "kubernetes_deployment_v1" "s1775_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s1775.metadata[0].name
  }
  spec {
    replicas = 2
    selector {
      match_labels = { "app" = "app" }
    }
    template {
      metadata {
        labels = { "app" = "app" }
      }
      spec {
        node_selector = { "kubernetes.io/hostname" = "node-1" }
        container {
          name = "main"
          image = "app:1"
          volume_mount {
            name = "data"
            mount_path = "/mnt/data"
          }
          volume_mount {
            name = "logs"
            mount_path = "/mnt/logs"
          }
        }
        volume {
          name = "data"
          persistent_volume_claim {
            claim_name = kubernetes_persistent_volume_claim_v1.s1775_data.metadata[0].name
          }
        }
        volume {
          name = "logs"
          persistent_volume_claim {
            claim_name = kubernetes_persistent_volume_claim_v1.s1775_logs.metadata[0].name
          }
        }
      }
    }
  }
  wait_for_rollout = false
}
