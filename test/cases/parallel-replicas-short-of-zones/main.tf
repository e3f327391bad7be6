resource "kubernetes_namespace_v1" "s0960" {
  metadata {
    name = "s0960"
  }
}

resource "kubernetes_stateful_set_v1" "s0960_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0960.metadata[0].name
  }
  spec {
    replicas = 3
    selector {
      match_labels = { "app" = "app" }
    }
    template {
      metadata {
        labels = { "app" = "app" }
      }
      spec {
        affinity {
          node_affinity {
            required_during_scheduling_ignored_during_execution {
              node_selector_term {
                match_expressions {
                  key = "topology.kubernetes.io/zone"
                  operator = "NotIn"
                  values = ["elsewhere"]
                }
              }
            }
          }
          pod_anti_affinity {
            required_during_scheduling_ignored_during_execution {
              topology_key = "topology.kubernetes.io/zone"
              label_selector {
                match_labels = { "app" = "app" }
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
      }
    }
    service_name = "app"
    pod_management_policy = "Parallel"
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        storage_class_name = "shipped"
        resources {
          requests = { "storage" = "10G" }
        }
      }
    }
  }
}
