# One replica holds the disk, and an update stops it before its successor starts.

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

resource "kubernetes_deployment_v1" "blog" {
  metadata {
    name = "blog"
  }
  spec {
    replicas = 1
    strategy {
      type = "Recreate"
    }
    selector {
      match_labels = { app = "blog" }
    }
    template {
      metadata {
        labels = { app = "blog" }
      }
      spec {
        container {
          name  = "blog"
          image = "ghost:5"
          volume_mount {
            name       = "data"
            mount_path = "/var/lib/ghost/content"
          }
        }
        volume {
          name = "data"
          gce_persistent_disk {
            pd_name = "blog-content"
            fs_type = "ext4"
          }
        }
      }
    }
  }
}
