resource "kubernetes_namespace_v1" "s0243" {
  metadata {
    name = "s0243"
  }
}

resource "kubernetes_persistent_volume_claim_v1" "s0243_data" {
  metadata {
    name = "data"
    namespace = kubernetes_namespace_v1.s0243.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    resources {
      requests = { "storage" = "1G" }
    }
  }
  wait_until_bound = false
}

resource "kubernetes_pod_v1" "s0243_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0243.metadata[0].name
  }
  spec {
    node_name = "node-4"
    container {
      name = "main"
      image = "app:1"
      volume_mount {
        name = "data"
        mount_path = "/mnt/data"
      }
    }
    volume {
      name = "data"
      persistent_volume_claim {
        claim_name = kubernetes_persistent_volume_claim_v1.s0243_data.metadata[0].name
      }
    }
  }
}

resource "kubernetes_deployment_v1" "s0243_other_1" {
  metadata {
    name = "other-1"
    namespace = kubernetes_namespace_v1.s0243.metadata[0].name
  }
  spec {
    replicas = 1
    selector {
      match_labels = { "app" = "other-1" }
    }
    template {
      metadata {
        labels = { "app" = "other-1" }
      }
      spec {
        container {
          name = "main"
          image = "app:1"
          volume_mount {
            name = "data"
            mount_path = "/mnt/data"
          }
        }
        volume {
          name = "data"
          persistent_volume_claim {
            claim_name = kubernetes_persistent_volume_claim_v1.s0243_data.metadata[0].name
          }
        }
      }
    }
    strategy {
      rolling_update {
        max_surge = "1"
        max_unavailable = "100%"
      }
    }
  }
}
