resource "kubernetes_namespace_v1" "s0998" {
  metadata {
    name = "s0998"
  }
}

resource "kubernetes_resource_quota_v1" "s0998" {
  metadata {
    name = "s0998"
    namespace = kubernetes_namespace_v1.s0998.metadata[0].name
  }
  spec {
    hard = { "requests.storage" = "12Gi" }
  }
}

resource "kubernetes_storage_class_v1" "s0998_data" {
  metadata {
    name = "s0998-data"
  }
  storage_provisioner = "kubernetes.io/no-provisioner"
  volume_binding_mode = "WaitForFirstConsumer"
  allow_volume_expansion = false
}

resource "kubernetes_storage_class_v1" "s0998_logs" {
  metadata {
    name = "s0998-logs"
  }
  storage_provisioner = "kubernetes.io/no-provisioner"
  volume_binding_mode = "WaitForFirstConsumer"
  reclaim_policy = "Retain"
  allow_volume_expansion = false
}

resource "kubernetes_persistent_volume_v1" "s0998_data_0" {
  metadata {
    name = "s0998-data-0"
    labels = { "setup" = "s0998", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "10Gi" }
    access_modes = ["ReadWriteMany"]
    storage_class_name = "s0998-data"
    persistent_volume_source {
      nfs {
        server = "files.example"
        path = "/s0998-data-0"
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "s0998_data_1" {
  metadata {
    name = "s0998-data-1"
    labels = { "setup" = "s0998", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "10Gi" }
    access_modes = ["ReadWriteMany"]
    storage_class_name = "s0998-data"
    persistent_volume_source {
      nfs {
        server = "files.example"
        path = "/s0998-data-1"
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "s0998_data_2" {
  metadata {
    name = "s0998-data-2"
    labels = { "setup" = "s0998", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "10G" }
    access_modes = ["ReadWriteOnce", "ReadWriteMany"]
    storage_class_name = "s0998-data"
    persistent_volume_source {
      nfs {
        server = "files.example"
        path = "/s0998-data-2"
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "s0998_data_3" {
  metadata {
    name = "s0998-data-3"
    labels = { "setup" = "s0998", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "5120Mi" }
    access_modes = ["ReadWriteMany"]
    storage_class_name = "s0998-data"
    persistent_volume_source {
      nfs {
        server = "files.example"
        path = "/s0998-data-3"
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "s0998_data_4" {
  metadata {
    name = "s0998-data-4"
    labels = { "setup" = "s0998", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "200Gi" }
    access_modes = ["ReadWriteMany"]
    storage_class_name = "s0998-data"
    persistent_volume_source {
      nfs {
        server = "files.example"
        path = "/s0998-data-4"
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "s0998_logs_0" {
  metadata {
    name = "s0998-logs-0"
    labels = { "setup" = "s0998", "tier" = "logs" }
  }
  spec {
    capacity = { "storage" = "5G" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0998-logs"
    persistent_volume_source {
      local {
        path = "/mnt/s0998-logs-0"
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

resource "kubernetes_persistent_volume_v1" "s0998_logs_1" {
  metadata {
    name = "s0998-logs-1"
    labels = { "setup" = "s0998", "tier" = "logs" }
  }
  spec {
    capacity = { "storage" = "200Gi" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0998-logs"
    persistent_volume_source {
      local {
        path = "/mnt/s0998-logs-1"
      }
    }
    node_affinity {
      required {
        node_selector_term {
          match_expressions {
            key = "kubernetes.io/hostname"
            operator = "In"
            values = ["node-1"]
          }
        }
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "s0998_logs_2" {
  metadata {
    name = "s0998-logs-2"
    labels = { "setup" = "s0998", "tier" = "logs" }
  }
  spec {
    capacity = { "storage" = "1024Mi" }
    access_modes = ["ReadWriteOnce"]
    storage_class_name = "s0998-logs"
    persistent_volume_source {
      local {
        path = "/mnt/s0998-logs-2"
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

resource "kubernetes_stateful_set_v1" "s0998_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0998.metadata[0].name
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
        toleration {
          key = "dedicated"
          value = "batch"
          effect = "NoSchedule"
        }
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
    pod_management_policy = "Parallel"
    persistent_volume_claim_retention_policy {
      when_deleted = "Delete"
      when_scaled = "Delete"
    }
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes = ["ReadWriteMany"]
        storage_class_name = kubernetes_storage_class_v1.s0998_data.metadata[0].name
        resources {
          requests = { "storage" = "5G" }
        }
      }
    }
    volume_claim_template {
      metadata {
        name = "logs"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        storage_class_name = kubernetes_storage_class_v1.s0998_logs.metadata[0].name
        resources {
          requests = { "storage" = "1Gi" }
        }
      }
    }
  }
  depends_on = [kubernetes_resource_quota_v1.s0998, kubernetes_persistent_volume_v1.s0998_data_0, kubernetes_persistent_volume_v1.s0998_data_1, kubernetes_persistent_volume_v1.s0998_data_2, kubernetes_persistent_volume_v1.s0998_data_3, kubernetes_persistent_volume_v1.s0998_data_4, kubernetes_persistent_volume_v1.s0998_logs_0, kubernetes_persistent_volume_v1.s0998_logs_1, kubernetes_persistent_volume_v1.s0998_logs_2]
}
