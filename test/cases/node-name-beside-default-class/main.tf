resource "kubernetes_namespace_v1" "s0675" {
  metadata {
    name = "s0675"
  }
}

resource "kubernetes_storage_class_v1" "s0675_data" {
  metadata {
    name = "s0675-data"
  }
  storage_provisioner = "kubernetes.io/no-provisioner"
  volume_binding_mode = "WaitForFirstConsumer"
  allow_volume_expansion = false
}

resource "kubernetes_persistent_volume_v1" "s0675_data_0" {
  metadata {
    name = "s0675-data-0"
    labels = { "setup" = "s0675", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "200Gi" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0675-data"
    persistent_volume_source {
      local {
        path = "/mnt/s0675-data-0"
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

resource "kubernetes_persistent_volume_v1" "s0675_data_1" {
  metadata {
    name = "s0675-data-1"
    labels = { "setup" = "s0675", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "10Gi" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0675-data"
    persistent_volume_source {
      local {
        path = "/mnt/s0675-data-1"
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

resource "kubernetes_persistent_volume_v1" "s0675_data_2" {
  metadata {
    name = "s0675-data-2"
    labels = { "setup" = "s0675", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "500Mi" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0675-data"
    persistent_volume_source {
      local {
        path = "/mnt/s0675-data-2"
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

resource "kubernetes_persistent_volume_v1" "s0675_data_3" {
  metadata {
    name = "s0675-data-3"
    labels = { "setup" = "s0675", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "1.5Gi" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0675-data"
    persistent_volume_source {
      local {
        path = "/mnt/s0675-data-3"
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

resource "kubernetes_stateful_set_v1" "s0675_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0675.metadata[0].name
  }
  spec {
    replicas = 2
    selector {
      match_labels = { "app" = "app" }
    }
    template {
      metadata {
        labels = { "app" = "app" }
      }
      spec {
        node_name = "node-0"
        container {
          name = "main"
          image = "app:1"
          volume_mount {
            name = "data"
            mount_path = "/mnt/data"
          }
          volume_mount {
            name = "logs"
            mount_path = "/mnt/logs"
          }
        }
      }
    }
    service_name = "app"
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        storage_class_name = kubernetes_storage_class_v1.s0675_data.metadata[0].name
        resources {
          requests = { "storage" = "1.5Gi" }
        }
      }
    }
    volume_claim_template {
      metadata {
        name = "logs"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources {
          requests = { "storage" = "1Gi" }
        }
      }
    }
  }
  depends_on = [kubernetes_persistent_volume_v1.s0675_data_0, kubernetes_persistent_volume_v1.s0675_data_1, kubernetes_persistent_volume_v1.s0675_data_2, kubernetes_persistent_volume_v1.s0675_data_3]
}
