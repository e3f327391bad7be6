# Three replicas need three volumes. There are two, and the class provisions none.

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

resource "kubernetes_storage_class_v1" "local_ssd" {
  metadata {
    name = "local-ssd"
  }
  storage_provisioner = "kubernetes.io/no-provisioner"
  volume_binding_mode = "WaitForFirstConsumer"
}

resource "kubernetes_persistent_volume_v1" "ssd" {
  for_each = toset(["worker-1", "worker-2"])

  metadata {
    name = "ssd-${each.key}"
  }
  spec {
    capacity           = { storage = "50Gi" }
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.local_ssd.metadata[0].name
    persistent_volume_source {
      local {
        path = "/mnt/ssd"
      }
    }
    node_affinity {
      required {
        node_selector_term {
          match_expressions {
            key      = "kubernetes.io/hostname"
            operator = "In"
            values   = [each.key]
          }
        }
      }
    }
  }
}

resource "kubernetes_stateful_set_v1" "redis" {
  metadata {
    name = "redis"
  }
  spec {
    replicas     = 3
    service_name = "redis"
    selector {
      match_labels = { app = "redis" }
    }
    template {
      metadata {
        labels = { app = "redis" }
      }
      spec {
        container {
          name  = "redis"
          image = "redis:7"
          volume_mount {
            name       = "data"
            mount_path = "/data"
          }
        }
      }
    }
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes       = ["ReadWriteOnce"]
        storage_class_name = kubernetes_storage_class_v1.local_ssd.metadata[0].name
        resources {
          requests = { storage = "50Gi" }
        }
      }
    }
  }
  depends_on = [kubernetes_persistent_volume_v1.ssd]
}
