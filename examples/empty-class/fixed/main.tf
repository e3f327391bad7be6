# An annotation carries the empty class to Kubernetes, so the default class stays out.

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

resource "kubernetes_persistent_volume_v1" "media" {
  metadata {
    name = "media"
  }
  spec {
    capacity     = { storage = "100Gi" }
    access_modes = ["ReadWriteMany"]
    persistent_volume_source {
      nfs {
        server = "nfs.example.com"
        path   = "/exports/media"
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "media" {
  metadata {
    name        = "media"
    annotations = { "volume.beta.kubernetes.io/storage-class" = "" }
  }
  spec {
    access_modes = ["ReadWriteMany"]
    volume_name  = kubernetes_persistent_volume_v1.media.metadata[0].name
    resources {
      requests = { storage = "100Gi" }
    }
  }
}

resource "kubernetes_pod_v1" "gallery" {
  metadata {
    name = "gallery"
  }
  spec {
    container {
      name  = "gallery"
      image = "nginx:1.27"
      volume_mount {
        name       = "data"
        mount_path = "/usr/share/nginx/html"
      }
    }
    volume {
      name = "data"
      persistent_volume_claim {
        claim_name = kubernetes_persistent_volume_claim_v1.media.metadata[0].name
      }
    }
  }
}
