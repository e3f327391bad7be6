resource "kubernetes_namespace_v1" "s0016" {
  metadata {
    name = "s0016"
  }
}

resource "kubernetes_storage_class_v1" "s0016_data" {
  metadata {
    name = "s0016-data"
  }
  storage_provisioner = "kubernetes.io/no-provisioner"
  allow_volume_expansion = false
}

resource "kubernetes_persistent_volume_v1" "s0016_data_0" {
  metadata {
    name = "s0016-data-0"
    labels = { "setup" = "s0016", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "5120Mi" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0016-data"
    claim_ref {
      namespace = "s0016"
      name = "data"
    }
    persistent_volume_source {
      local {
        path = "/mnt/s0016-data-0"
      }
    }
    node_affinity {
      required {
        node_selector_term {
          match_expressions {
            key = "kubernetes.io/hostname"
            operator = "In"
            values = ["node-2"]
          }
        }
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "s0016_data" {
  metadata {
    name = "data"
    namespace = kubernetes_namespace_v1.s0016.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.s0016_data.metadata[0].name
    volume_name = kubernetes_persistent_volume_v1.s0016_data_0.metadata[0].name
    volume_mode = "Block"
    resources {
      requests = { "storage" = "1G" }
    }
  }
  depends_on = [kubernetes_persistent_volume_v1.s0016_data_0]
}

resource "kubernetes_stateful_set_v1" "s0016_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0016.metadata[0].name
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
        toleration {
          key = "dedicated"
          value = "batch"
          effect = "NoSchedule"
        }
        container {
          name = "main"
          image = "app:1"
          volume_device {
            name = "data"
            device_path = "/dev/data"
          }
        }
        volume {
          name = "data"
          persistent_volume_claim {
            claim_name = "data"
          }
        }
      }
    }
    service_name = "app"
    pod_management_policy = "Parallel"
  }
}
