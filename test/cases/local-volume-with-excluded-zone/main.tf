resource "kubernetes_namespace_v1" "s1603" {
  metadata {
    name = "s1603"
  }
}

resource "kubernetes_persistent_volume_v1" "s1603_data_0" {
  metadata {
    name = "s1603-data-0"
    labels = { "setup" = "s1603", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "2Gi" }
    access_modes = ["ReadWriteOnce"]
    persistent_volume_source {
      local {
        path = "/mnt/s1603-data-0"
      }
    }
    node_affinity {
      required {
        node_selector_term {
          match_expressions {
            key = "kubernetes.io/hostname"
            operator = "In"
            values = ["node-0"]
          }
        }
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "s1603_data" {
  metadata {
    name = "data"
    namespace = kubernetes_namespace_v1.s1603.metadata[0].name
    annotations = { "volume.beta.kubernetes.io/storage-class" = "" }
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    volume_name = kubernetes_persistent_volume_v1.s1603_data_0.metadata[0].name
    resources {
      requests = { "storage" = "1024Mi" }
    }
  }
  depends_on = [kubernetes_persistent_volume_v1.s1603_data_0]
}

resource "kubernetes_pod_v1" "s1603_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s1603.metadata[0].name
  }
  spec {
    affinity {
      node_affinity {
        required_during_scheduling_ignored_during_execution {
          node_selector_term {
            match_expressions {
              key = "topology.kubernetes.io/zone"
              operator = "NotIn"
              values = ["westeurope-2"]
            }
          }
        }
      }
    }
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
        claim_name = kubernetes_persistent_volume_claim_v1.s1603_data.metadata[0].name
      }
    }
  }
}
