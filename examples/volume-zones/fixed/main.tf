# Volumes are still made in `nova`. The cure is in the Cinder driver's cloud.conf, which stops it pinning them there:
#
#   [BlockStorage]
#   ignore-volume-az = true
#
# No plan shows that setting: pass `--ignore-volume-az yes`.

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

resource "kubernetes_storage_class_v1" "cinder" {
  metadata {
    name = "cinder"
  }
  storage_provisioner = "cinder.csi.openstack.org"
  volume_binding_mode = "WaitForFirstConsumer"
  parameters          = { availability = "nova" }
}

resource "kubernetes_persistent_volume_claim_v1" "reports" {
  metadata {
    name = "reports"
  }
  spec {
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.cinder.metadata[0].name
    resources {
      requests = { storage = "10Gi" }
    }
  }
  wait_until_bound = false
}

resource "kubernetes_pod_v1" "reporter" {
  metadata {
    name = "reporter"
  }
  spec {
    container {
      name  = "reporter"
      image = "nginx:1.27"
      volume_mount {
        name       = "data"
        mount_path = "/data"
      }
    }
    volume {
      name = "data"
      persistent_volume_claim {
        claim_name = kubernetes_persistent_volume_claim_v1.reports.metadata[0].name
      }
    }
  }
}
