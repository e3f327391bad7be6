# Block storage has the one zone `nova`, and the nodes are in `Zone1` and `Zone2`.
# The claim binds, but its volume is pinned to `nova`, whatever the class allows.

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
  allowed_topologies {
    match_label_expressions {
      key    = "topology.cinder.csi.openstack.org/zone"
      values = ["Zone1", "Zone2"]
    }
  }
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
