# The pod selects the same node by its label, so the scheduler places it and the claim binds.

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

resource "kubernetes_storage_class_v1" "local_disk" {
  metadata {
    name = "local-disk"
  }
  storage_provisioner = "rancher.io/local-path"
  volume_binding_mode = "WaitForFirstConsumer"
}

resource "kubernetes_persistent_volume_claim_v1" "cache" {
  metadata {
    name = "cache"
  }
  spec {
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.local_disk.metadata[0].name
    resources {
      requests = { storage = "5Gi" }
    }
  }
  wait_until_bound = false
}

resource "kubernetes_pod_v1" "builder" {
  metadata {
    name = "builder"
  }
  spec {
    node_selector = { "kubernetes.io/hostname" = "worker-1" }
    container {
      name  = "builder"
      image = "nginx:1.27"
      volume_mount {
        name       = "data"
        mount_path = "/cache"
      }
    }
    volume {
      name = "data"
      persistent_volume_claim {
        claim_name = kubernetes_persistent_volume_claim_v1.cache.metadata[0].name
      }
    }
  }
}
