resource "kubernetes_namespace_v1" "s0854" {
  metadata {
    name = "s0854"
  }
}

resource "kubernetes_storage_class_v1" "s0854_logs" {
  metadata {
    name = "s0854-logs"
  }
  storage_provisioner = "kubernetes.io/no-provisioner"
  volume_binding_mode = "WaitForFirstConsumer"
  allow_volume_expansion = false
}

resource "kubernetes_persistent_volume_v1" "s0854_logs_0" {
  metadata {
    name = "s0854-logs-0"
    labels = { "setup" = "s0854", "tier" = "logs" }
  }
  spec {
    capacity = { "storage" = "5120Mi" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0854-logs"
    persistent_volume_source {
      local {
        path = "/mnt/s0854-logs-0"
      }
    }
    node_affinity {
      required {
        node_selector_term {
          match_expressions {
            key = "kubernetes.io/hostname"
            operator = "In"
            values = ["node-1"]
          }
        }
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "s0854_data" {
  metadata {
    name = "data"
    namespace = kubernetes_namespace_v1.s0854.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "shipped"
    resources {
      requests = { "storage" = "10Gi" }
    }
  }
  wait_until_bound = false
  depends_on = [kubernetes_persistent_volume_v1.s0854_logs_0]
}

resource "kubernetes_persistent_volume_claim_v1" "s0854_logs" {
  metadata {
    name = "logs"
    namespace = kubernetes_namespace_v1.s0854.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.s0854_logs.metadata[0].name
    resources {
      requests = { "storage" = "1024Mi" }
    }
  }
  wait_until_bound = false
  depends_on = [kubernetes_persistent_volume_v1.s0854_logs_0]
}

resource "kubernetes_deployment_v1" "s0854_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0854.metadata[0].name
  }
  spec {
    replicas = 1
    selector {
      match_labels = { "app" = "app" }
    }
    template {
      metadata {
        labels = { "app" = "app" }
      }
      spec {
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
            claim_name = kubernetes_persistent_volume_claim_v1.s0854_data.metadata[0].name
          }
        }
        volume {
          name = "logs"
          persistent_volume_claim {
            claim_name = kubernetes_persistent_volume_claim_v1.s0854_logs.metadata[0].name
          }
        }
      }
    }
    strategy {
      type = "Recreate"
    }
  }
}
