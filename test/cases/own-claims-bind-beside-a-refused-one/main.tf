resource "kubernetes_namespace_v1" "s0299" {
  metadata {
    name = "s0299"
  }
}

resource "kubernetes_storage_class_v1" "s0299_data" {
  metadata {
    name = "s0299-data"
  }
  storage_provisioner = "ebs.csi.aws.com"
  volume_binding_mode = "WaitForFirstConsumer"
  allow_volume_expansion = true
}

resource "kubernetes_storage_class_v1" "s0299_logs" {
  metadata {
    name = "s0299-logs"
  }
  storage_provisioner = "ebs.csi.aws.com"
  volume_binding_mode = "WaitForFirstConsumer"
  reclaim_policy = "Retain"
  allow_volume_expansion = false
  parameters = { "type" = "io1" }
}

resource "kubernetes_persistent_volume_claim_v1" "s0299_logs" {
  metadata {
    name = "logs"
    namespace = kubernetes_namespace_v1.s0299.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.s0299_logs.metadata[0].name
    resources {
      requests = { "storage" = "2Gi" }
    }
  }
  wait_until_bound = false
}

resource "kubernetes_stateful_set_v1" "s0299_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0299.metadata[0].name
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
        node_selector = { "kubernetes.io/hostname" = "node-0" }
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
          name = "logs"
          persistent_volume_claim {
            claim_name = kubernetes_persistent_volume_claim_v1.s0299_logs.metadata[0].name
          }
        }
      }
    }
    service_name = "app"
    pod_management_policy = "Parallel"
    persistent_volume_claim_retention_policy {
      when_deleted = "Delete"
      when_scaled = "Delete"
    }
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        storage_class_name = kubernetes_storage_class_v1.s0299_data.metadata[0].name
        resources {
          requests = { "storage" = "1G" }
        }
      }
    }
  }
}
