resource "kubernetes_namespace_v1" "s0313" {
  metadata {
    name = "s0313"
  }
}

resource "kubernetes_storage_class_v1" "s0313_data" {
  metadata {
    name = "s0313-data"
  }
  storage_provisioner = "k8s.io/minikube-hostpath"
  volume_binding_mode = "WaitForFirstConsumer"
  allow_volume_expansion = false
}

resource "kubernetes_storage_class_v1" "s0313_logs" {
  metadata {
    name = "s0313-logs"
  }
  storage_provisioner = "k8s.io/minikube-hostpath"
  reclaim_policy = "Retain"
  allow_volume_expansion = false
}

resource "kubernetes_stateful_set_v1" "s0313_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0313.metadata[0].name
  }
  spec {
    replicas = 3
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
      }
    }
    service_name = "app"
    persistent_volume_claim_retention_policy {
      when_deleted = "Delete"
      when_scaled = "Delete"
    }
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes = ["ReadWriteOncePod"]
        storage_class_name = kubernetes_storage_class_v1.s0313_data.metadata[0].name
        resources {
          requests = { "storage" = "5120Mi" }
        }
      }
    }
    volume_claim_template {
      metadata {
        name = "logs"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        storage_class_name = ""
        resources {
          requests = { "storage" = "1.5Gi" }
        }
        selector {
          match_labels = { "setup" = "s0313", "tier" = "logs" }
        }
      }
    }
  }
}
