resource "kubernetes_namespace_v1" "s0353" {
  metadata {
    name = "s0353"
  }
}

resource "kubernetes_pod_v1" "s0353_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0353.metadata[0].name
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
    }
    volume {
      name = "data"
      ephemeral {
        volume_claim_template {
          spec {
            access_modes = ["ReadWriteOnce"]
            resources {
              requests = { "storage" = "2Gi" }
            }
          }
        }
      }
    }
  }
}
